// test: check
func.func @f(%x: tensor<2xf128>) -> tensor<2xf128> {
  // expected-error @+1 {{is not supported on f128}}
  %y = stablehlo.reduce_precision %x, format = e15m112 : tensor<2xf128>
  return %y : tensor<2xf128>
}
