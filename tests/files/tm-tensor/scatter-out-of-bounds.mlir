// test: run
// exit: 1
// stderr: index 5 in dimension 0, whose size is 5
func.func @main() -> f32 {
  %c0 = arith.constant 0 : index
  %bins = arith.constant dense<0.0> : tensor<5xf32>
  %at = arith.constant dense<[[1], [5]]> : tensor<2x1xi32>
  %ones = arith.constant dense<1.0> : tensor<2xf32>
  %set = tm_tensor.scatter {dimension_map = array<i64: 0>} unique_indices(true)
      ins(%ones, %at : tensor<2xf32>, tensor<2x1xi32>) outs(%bins : tensor<5xf32>) {
  ^bb0(%update: f32, %old: f32):
    tm_tensor.yield %update : f32
  } -> tensor<5xf32>
  %first = tensor.extract %set[%c0] : tensor<5xf32>
  return %first : f32
}
