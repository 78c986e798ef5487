// test: opt --passes generalize,pad-constants,canonicalize-generics,fuse-elementwise,pack-weights,form-kernels
// CHECK: dense<{{\[\[}}9, 9, 9, 9], [1, 2, 3, 9], [4, 5, 6, 9]]>
// CHECK-NOT: tensor.pad
func.func @weights() -> tensor<3x4xi16> {
  %nine = arith.constant 9 : i16
  %numbers = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi16>
  %padded = tensor.pad %numbers low[1, 0] high[0, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %nine : i16
  } : tensor<2x3xi16> to tensor<3x4xi16>
  return %padded : tensor<3x4xi16>
}
