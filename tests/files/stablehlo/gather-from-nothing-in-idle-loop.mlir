// The loop never runs, so its gather must not be moved before it.
// test: run
// output: tensor<2xf32>
// output: [10.000000, 10.000000]
func.func @main() -> tensor<2xf32> {
  %nothing = stablehlo.constant dense<> : tensor<0xf32>
  %at = stablehlo.constant dense<[[0], [1]]> : tensor<2x1xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %fives = stablehlo.constant dense<5.0> : tensor<2xf32>
  %trips = stablehlo.optimization_barrier %zero : tensor<i32>
  %last:2 = stablehlo.while(%k = %zero, %v = %fives) : tensor<i32>, tensor<2xf32> cond {
    %goes_on = stablehlo.compare LT, %k, %trips : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %goes_on : tensor<i1>
  } do {
    %picked = "stablehlo.gather"(%nothing, %at) {
      dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>,
      slice_sizes = array<i64: 0>} : (tensor<0xf32>, tensor<2x1xi32>) -> tensor<2xf32>
    %next = stablehlo.add %k, %one : tensor<i32>
    stablehlo.return %next, %picked : tensor<i32>, tensor<2xf32>
  }
  %sum = stablehlo.add %last#1, %fives : tensor<2xf32>
  return %sum : tensor<2xf32>
}
