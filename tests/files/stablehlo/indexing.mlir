// Reads clamp their starts, and a scatter skips what is out of bounds.
// test: run
func.func @main() {
  %x = stablehlo.constant dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>
  %far = stablehlo.constant dense<7> : tensor<i32>
  %negative = stablehlo.constant dense<-3> : tensor<i32>
  %part = stablehlo.dynamic_slice %x, %far, %negative, sizes = [2, 1] : (tensor<3x2xi32>, tensor<i32>, tensor<i32>) -> tensor<2x1xi32>
  check.expect_eq_const %part, dense<[[3], [5]]> : tensor<2x1xi32>
  %updated = stablehlo.dynamic_update_slice %x, %part, %negative, %far : (tensor<3x2xi32>, tensor<2x1xi32>, tensor<i32>, tensor<i32>) -> tensor<3x2xi32>
  check.expect_eq_const %updated, dense<[[1, 3], [3, 5], [5, 6]]> : tensor<3x2xi32>

  %at = stablehlo.constant dense<[[1], [9], [-1], [1]]> : tensor<4x1xi32>
  %rows = "stablehlo.gather"(%x, %at) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 2>}> : (tensor<3x2xi32>, tensor<4x1xi32>) -> tensor<4x2xi32>
  check.expect_eq_const %rows, dense<[[3, 4], [5, 6], [1, 2], [3, 4]]> : tensor<4x2xi32>
  %sums = "stablehlo.scatter"(%x, %at, %rows) <{scatter_dimension_numbers = #stablehlo.scatter<
    update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%old: tensor<i32>, %new: tensor<i32>):
    %sum = stablehlo.add %old, %new : tensor<i32>
    stablehlo.return %sum : tensor<i32>
  }) : (tensor<3x2xi32>, tensor<4x1xi32>, tensor<4x2xi32>) -> tensor<3x2xi32>
  check.expect_eq_const %sums, dense<[[1, 2], [9, 12], [5, 6]]> : tensor<3x2xi32>
  return
}
