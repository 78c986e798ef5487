// test: check
// stderr: stablehlo-legalize-to-linalg
func.func @f() {
  // expected-error @+1 {{dialect 'stablehlo'}}
  %0 = stablehlo.constant dense<1.0> : tensor<f32>
  return
}
