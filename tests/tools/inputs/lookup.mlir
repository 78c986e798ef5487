func.func private @table() -> tensor<3xf32> {
  %table = arith.constant dense<[1.5, 2.5, 3.5]> : tensor<3xf32>
  return %table : tensor<3xf32>
}

func.func @main(%token: index) -> (f32, tensor<3xf32>) {
  %size = arith.constant 3 : index
  %is_known = arith.cmpi ult, %token, %size : index
  cf.assert %is_known, "unknown token"
  %table = func.call @table() : () -> tensor<3xf32>
  %value = tensor.extract %table[%token] : tensor<3xf32>
  return %value, %table : f32, tensor<3xf32>
}
