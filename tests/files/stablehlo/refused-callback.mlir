// test: check
func.func @f(%x: tensor<2xf32>) {
  // expected-error @+1 {{calls @xla_ffi_python_cpu_callback, which needs Python at run time}}
  stablehlo.custom_call @xla_ffi_python_cpu_callback(%x) {has_side_effect = true} : (tensor<2xf32>) -> ()
  return
}
