// Of a window that is partly out of bounds, the part inside is written.
// test: run
func.func @main() {
  %x = stablehlo.constant dense<0> : tensor<5xi32>
  %at = stablehlo.constant dense<[[-1], [1], [4]]> : tensor<3x1xi32>
  %new = stablehlo.constant dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>
  %sums = "stablehlo.scatter"(%x, %at, %new) <{scatter_dimension_numbers = #stablehlo.scatter<
    update_window_dims = [1], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %sum = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %sum : tensor<i32>
  }) : (tensor<5xi32>, tensor<3x1xi32>, tensor<3x2xi32>) -> tensor<5xi32>
  check.expect_eq_const %sums, dense<[2, 3, 4, 0, 5]> : tensor<5xi32>
  return
}
