// A type's own format changes nothing, also where its range is not that of IEEE's format with as many bits.
// test: run
func.func @main() {
  %x = stablehlo.constant dense<[0.001953125, 0.005859375, 1.75, 448.0]> : tensor<4xf8E4M3FN>
  %same = stablehlo.reduce_precision %x, format = e4m3 : tensor<4xf8E4M3FN>
  %kept = stablehlo.convert %same : (tensor<4xf8E4M3FN>) -> tensor<4xf32>
  check.expect_eq_const %kept, dense<[0.001953125, 0.005859375, 1.75, 448.0]> : tensor<4xf32>
  %y = stablehlo.constant dense<[0.001953125, 1.75]> : tensor<2xf8E4M3FN>
  %less = stablehlo.reduce_precision %y, format = e3m1 : tensor<2xf8E4M3FN>
  %flushed = stablehlo.convert %less : (tensor<2xf8E4M3FN>) -> tensor<2xf32>
  check.expect_eq_const %flushed, dense<[0.0, 2.0]> : tensor<2xf32>
  return
}
