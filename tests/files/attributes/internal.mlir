// test: check
func.func @f(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  // expected-error @+1 {{only mlirc's own passes may set}}
  %u = tensor.insert %x into %t[%i] {mlirc.in_place} : tensor<4xf32>
  return %u : tensor<4xf32>
}
