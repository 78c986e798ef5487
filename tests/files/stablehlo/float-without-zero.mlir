// In this type 0x00 is 2^-127, and the top bit is no sign.
// test: run
// output: tensor<3xi1>
// output: [1, 1, 1]
func.func @main() -> tensor<3xi1> {
  %one = stablehlo.constant dense<1.0> : tensor<1xf8E8M0FNU>
  %next = stablehlo.constant dense<2.0> : tensor<1xf8E8M0FNU>
  check.expect_close %one, %next : tensor<1xf8E8M0FNU>, tensor<1xf8E8M0FNU>
  %scales = stablehlo.constant dense<[0x00, 0x7F, 0x80]> : tensor<3xf8E8M0FNU>
  %are_set = stablehlo.convert %scales : (tensor<3xf8E8M0FNU>) -> tensor<3xi1>
  return %are_set : tensor<3xi1>
}
