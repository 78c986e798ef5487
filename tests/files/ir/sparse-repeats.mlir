// The first value of a repeated index counts.
// test: run
// output: 5
func.func @main() {
  %numbers = arith.constant sparse<[[1], [1]], [5, 7]> : tensor<3xi32>
  %c1 = arith.constant 1 : index
  %element = tensor.extract %numbers[%c1] : tensor<3xi32>
  vector.print %element : i32
  return
}
