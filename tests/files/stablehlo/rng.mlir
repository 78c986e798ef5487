// Two draws differ, and stay within their bounds.
// test: run
func.func @main() {
  %low = stablehlo.constant dense<-1.0> : tensor<f64>
  %high = stablehlo.constant dense<1.0> : tensor<f64>
  %shape = stablehlo.constant dense<50> : tensor<1xi64>
  %x = stablehlo.rng %low, %high, %shape, distribution = UNIFORM : (tensor<f64>, tensor<f64>, tensor<1xi64>) -> tensor<50xf64>
  %y = stablehlo.rng %low, %high, %shape, distribution = UNIFORM : (tensor<f64>, tensor<f64>, tensor<1xi64>) -> tensor<50xf64>
  check.expect_almost_eq_const %x, dense<0.0> : tensor<50xf64>, tolerance = 1.0
  %differ = stablehlo.compare NE, %x, %y : (tensor<50xf64>, tensor<50xf64>) -> tensor<50xi1>
  check.expect_eq_const %differ, dense<true> : tensor<50xi1>
  return
}
