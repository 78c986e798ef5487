// Linked by private-variables-in-two-files.mlir.
"tosa.variable"() <{sym_name = "state", var_shape = dense<1> : tensor<1xindex>, type = i32, initial_value = dense<1> : tensor<1xi32>}> {sym_visibility = "private"} : () -> ()
func.func @get() -> tensor<1xi32> {
  %v = tosa.variable_read @state : tensor<1xi32>
  return %v : tensor<1xi32>
}
