// test: check
// stderr: tosa-to-linalg
func.func @f() {
  // expected-error @+1 {{dialect 'tosa'}}
  %0 = "tosa.const"() : () -> tensor<f32>
  return
}
