// test: build
func.func @factor(%a: tensor<3x3xf64>) -> tensor<3x3xf64> {
  // expected-error @+1 {{needs operands of f32 for @lapack_sgeqrf_ffi}}
  %qr:2 = stablehlo.custom_call @lapack_sgeqrf_ffi(%a) : (tensor<3x3xf64>) -> (tensor<3x3xf64>, tensor<3xf64>)
  return %qr#0 : tensor<3x3xf64>
}
