// test: build
func.func @hessenberg(%a: tensor<3x3xf32>) -> tensor<3x3xf32> {
  // expected-error @+1 {{calls @lapack_sgehrd_ffi, which mlirc does not support}}
  %h = stablehlo.custom_call @lapack_sgehrd_ffi(%a) : (tensor<3x3xf32>) -> tensor<3x3xf32>
  return %h : tensor<3x3xf32>
}
