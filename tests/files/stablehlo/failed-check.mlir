// test: run
// exit: 1
// stderr: check.expect_almost_eq_const fails in 2 of its elements
func.func @main() {
  %x = stablehlo.constant dense<[1.0, 2.0, 0x7FC00000]> : tensor<3xf32>
  check.expect_almost_eq_const %x, dense<[1.00001, 2.1, 3.0]> : tensor<3xf32>
  return
}
