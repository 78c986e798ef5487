// Where the specification is silent, integers behave as in XLA.
// test: run
func.func @main() {
  %a = stablehlo.constant dense<[7, -7, -2147483648, 9]> : tensor<4xi32>
  %b = stablehlo.constant dense<[0, 2, -1, -1]> : tensor<4xi32>
  %quotient = stablehlo.divide %a, %b : tensor<4xi32>
  check.expect_eq_const %quotient, dense<[-1, -3, -2147483648, -9]> : tensor<4xi32>
  %rest = stablehlo.remainder %a, %b : tensor<4xi32>
  check.expect_eq_const %rest, dense<[7, -1, 0, 0]> : tensor<4xi32>

  %counts = stablehlo.constant dense<[1, 32, 40, -1]> : tensor<4xi32>
  %left = stablehlo.shift_left %a, %counts : tensor<4xi32>
  check.expect_eq_const %left, dense<[14, 0, 0, 0]> : tensor<4xi32>
  %right = stablehlo.shift_right_arithmetic %a, %counts : tensor<4xi32>
  check.expect_eq_const %right, dense<[3, -1, -1, 0]> : tensor<4xi32>

  %floats = stablehlo.constant dense<[300.0, -3.0, 0x7FC00000, 200.9]> : tensor<4xf32>
  %bytes = stablehlo.convert %floats : (tensor<4xf32>) -> tensor<4xui8>
  check.expect_eq_const %bytes, dense<[255, 0, 0, 200]> : tensor<4xui8>
  %hundred = stablehlo.constant dense<100> : tensor<4xui8>
  %larger = stablehlo.maximum %bytes, %hundred : tensor<4xui8>
  check.expect_eq_const %larger, dense<[255, 100, 100, 200]> : tensor<4xui8>
  return
}
