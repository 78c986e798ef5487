// test: opt --passes generalize,canonicalize-generics,split-phases
// Two phases of two taps each, in one op.
// CHECK-LABEL: @zeros
// CHECK-NOT: tensor.insert_slice
// CHECK: ins({{.*}} : tensor<2x6xf32>, tensor<2x3x2x2xf32>) outs({{.*}} : tensor<3x4x2xf32>)
// CHECK: tensor.collapse_shape
func.func @zeros(%x: tensor<1x2x4xf32>, %w: tensor<3x2x4xf32>, %y: tensor<1x3x8xf32>) -> tensor<1x3x8xf32> {
  %gaps = arith.constant dense<0.0> : tensor<1x2x11xf32>
  %spread = tensor.insert_slice %x into %gaps[0, 0, 2] [1, 2, 4] [1, 1, 2] : tensor<1x2x4xf32> into tensor<1x2x11xf32>
  %r = linalg.conv_1d_ncw_fcw ins(%spread, %w : tensor<1x2x11xf32>, tensor<3x2x4xf32>) outs(%y : tensor<1x3x8xf32>) -> tensor<1x3x8xf32>
  return %r : tensor<1x3x8xf32>
}

// CHECK-LABEL: @ones
// CHECK: tensor.insert_slice
func.func @ones(%x: tensor<1x2x4xf32>, %w: tensor<3x2x4xf32>, %y: tensor<1x3x8xf32>) -> tensor<1x3x8xf32> {
  %gaps = arith.constant dense<1.0> : tensor<1x2x11xf32>
  %spread = tensor.insert_slice %x into %gaps[0, 0, 2] [1, 2, 4] [1, 1, 2] : tensor<1x2x4xf32> into tensor<1x2x11xf32>
  %r = linalg.conv_1d_ncw_fcw ins(%spread, %w : tensor<1x2x11xf32>, tensor<3x2x4xf32>) outs(%y : tensor<1x3x8xf32>) -> tensor<1x3x8xf32>
  return %r : tensor<1x3x8xf32>
}
