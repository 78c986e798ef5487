// A format with the type's own exponent keeps its subnormal numbers.
// test: run
func.func @main() {
  %x = stablehlo.constant dense<[1.52587890625e-05, 3.0517578125e-05, 1.75]> : tensor<3xf8E5M2>
  %same = stablehlo.reduce_precision %x, format = e5m2 : tensor<3xf8E5M2>
  %kept = stablehlo.convert %same : (tensor<3xf8E5M2>) -> tensor<3xf32>
  check.expect_eq_const %kept, dense<[1.52587890625e-05, 3.0517578125e-05, 1.75]> : tensor<3xf32>
  %less = stablehlo.reduce_precision %x, format = e4m1 : tensor<3xf8E5M2>
  %flushed = stablehlo.convert %less : (tensor<3xf8E5M2>) -> tensor<3xf32>
  check.expect_eq_const %flushed, dense<[0.0, 0.0, 2.0]> : tensor<3xf32>
  return
}
