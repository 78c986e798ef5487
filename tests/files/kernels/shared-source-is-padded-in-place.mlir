// test: opt --passes generalize,form-kernels,fold-pads
// The residual sum reads the exponentials inside their border, so they are stored once.
// CHECK-LABEL: @shared
// CHECK: %[[PADDED:.*]] = tensor.pad
// CHECK: %[[INSIDE:.*]] = tensor.extract_slice %[[PADDED]][0, 1, 0]
// CHECK: mlirc.kernel contraction ins({{.*}}%[[INSIDE]]
func.func @shared(%x: tensor<2x8x8xf32>, %w: tensor<3x8x8xf32>, %start: tensor<2x8x8xf32>) -> tensor<2x8x8xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<2x8x8xf32>
  %e = linalg.exp ins(%x : tensor<2x8x8xf32>) outs(%empty : tensor<2x8x8xf32>) -> tensor<2x8x8xf32>
  %padded = tensor.pad %e low[0, 1, 0] high[0, 1, 0] {
  ^bb0(%a: index, %b: index, %c: index):
    tensor.yield %zero : f32
  } : tensor<2x8x8xf32> to tensor<2x10x8xf32>
  %y = linalg.conv_1d_nwc_wcf ins(%padded, %w : tensor<2x10x8xf32>, tensor<3x8x8xf32>) outs(%start : tensor<2x8x8xf32>) -> tensor<2x8x8xf32>
  %sum = linalg.add ins(%y, %e : tensor<2x8x8xf32>, tensor<2x8x8xf32>) outs(%empty : tensor<2x8x8xf32>) -> tensor<2x8x8xf32>
  return %sum : tensor<2x8x8xf32>
}
