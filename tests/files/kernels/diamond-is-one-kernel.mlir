// test: opt --passes generalize,canonicalize-generics,fuse-elementwise,pack-weights,form-kernels
// A value with two users is fused once they have become one.
// CHECK: linalg.generic
// CHECK-NOT: linalg.generic
func.func @swish(%x: tensor<64xf32>, %y: tensor<64xf32>) -> tensor<64xf32> {
  %empty = tensor.empty() : tensor<64xf32>
  %sum = linalg.add ins(%x, %y : tensor<64xf32>, tensor<64xf32>) outs(%empty : tensor<64xf32>) -> tensor<64xf32>
  %gate = linalg.tanh ins(%sum : tensor<64xf32>) outs(%empty : tensor<64xf32>) -> tensor<64xf32>
  %gated = linalg.mul ins(%sum, %gate : tensor<64xf32>, tensor<64xf32>) outs(%empty : tensor<64xf32>) -> tensor<64xf32>
  return %gated : tensor<64xf32>
}
