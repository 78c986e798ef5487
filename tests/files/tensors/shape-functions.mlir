// test: run
shape.func @main() {
  %shape = shape.const_shape [4, 1] : !shape.shape
  // output: 4
  // output: 1
  %same = "shape.debug_print"(%shape) : (!shape.shape) -> !shape.shape
  shape.return
}
