// test: run
// exit: 1
// stderr: required equal shapes
func.func @main() {
  %a = shape.const_shape [4, 1] : tensor<2xindex>
  %b = shape.const_shape [4] : tensor<1xindex>
  %same = shape.cstr_eq %a, %b : tensor<2xindex>, tensor<1xindex>
  return
}
