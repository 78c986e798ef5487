// Each file has its own variable.
// test: run private-variable-library.mlir
// output: tensor<1xi32>
// output: [1]
// output: tensor<1xi32>
// output: [2]
"tosa.variable"() <{sym_name = "state", var_shape = dense<1> : tensor<1xindex>, type = i32, initial_value = dense<2> : tensor<1xi32>}> {sym_visibility = "private"} : () -> ()
func.func private @get() -> tensor<1xi32>
func.func @main() -> (tensor<1xi32>, tensor<1xi32>) {
  %theirs = func.call @get() : () -> tensor<1xi32>
  %ours = tosa.variable_read @state : tensor<1xi32>
  return %theirs, %ours : tensor<1xi32>, tensor<1xi32>
}
