// The dimension that no index names turns out to be empty, so all updates are skipped.
// test: run
// output: tensor<2x0xi32>
// output: [[],
// output:  []]
func.func @f(%x: tensor<?x?xi32>) -> tensor<?x?xi32> {
 %i = stablehlo.constant dense<[[0],[1]]> : tensor<2x1xi32>
 %u = stablehlo.constant dense<[5,6]> : tensor<2xi32>
 %r = "stablehlo.scatter"(%x,%i,%u) ({
 ^bb0(%a: tensor<i32>, %b: tensor<i32>):
  stablehlo.return %b : tensor<i32>
 }) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims=[0,1], scatter_dims_to_operand_dims=[0], index_vector_dim=1>} : (tensor<?x?xi32>, tensor<2x1xi32>, tensor<2xi32>) -> tensor<?x?xi32>
 return %r : tensor<?x?xi32>
}
func.func @main() -> tensor<?x?xi32> {
 %c0 = arith.constant 0 : index
 %c2 = arith.constant 2 : index
 %e = tensor.empty(%c2,%c0) : tensor<?x?xi32>
 %r = call @f(%e) : (tensor<?x?xi32>) -> tensor<?x?xi32>
 return %r : tensor<?x?xi32>
}
