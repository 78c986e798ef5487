// An op with two users joins the first, and its result is still stored for the second. It stays apart from a user that
// reads it transposed.
// test: opt --passes generalize,fuse-outputs
// CHECK-LABEL: @in_step
// CHECK: :2 = linalg.generic
// CHECK-NOT: linalg.generic
// CHECK-LABEL: @transposed
// CHECK-COUNT-2: {{%[0-9]+}} = linalg.generic
func.func @in_step(%x: tensor<8x8xf32>) -> (tensor<8x8xf32>, tensor<8x8xf32>) {
  %empty = tensor.empty() : tensor<8x8xf32>
  %e = linalg.exp ins(%x : tensor<8x8xf32>) outs(%empty : tensor<8x8xf32>) -> tensor<8x8xf32>
  %y = linalg.mul ins(%e, %x : tensor<8x8xf32>, tensor<8x8xf32>) outs(%empty : tensor<8x8xf32>) -> tensor<8x8xf32>
  return %e, %y : tensor<8x8xf32>, tensor<8x8xf32>
}

func.func @transposed(%x: tensor<8x8xf32>) -> (tensor<8x8xf32>, tensor<8x8xf32>) {
  %empty = tensor.empty() : tensor<8x8xf32>
  %e = linalg.exp ins(%x : tensor<8x8xf32>) outs(%empty : tensor<8x8xf32>) -> tensor<8x8xf32>
  %y = linalg.transpose ins(%e : tensor<8x8xf32>) outs(%empty : tensor<8x8xf32>) permutation = [1, 0]
  return %e, %y : tensor<8x8xf32>, tensor<8x8xf32>
}
