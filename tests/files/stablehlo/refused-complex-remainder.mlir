// As `stablehlo.remainder`, it has no meaning for complex numbers.
// test: check
func.func @main() -> tensor<complex<f32>> {
 %a = stablehlo.constant dense<(1.0,2.0)> : tensor<complex<f32>>
 // expected-error @+1 {{is not defined for complex numbers}}
 %r = "chlo.broadcast_remainder"(%a,%a) : (tensor<complex<f32>>,tensor<complex<f32>>) -> tensor<complex<f32>>
 return %r : tensor<complex<f32>>
}
