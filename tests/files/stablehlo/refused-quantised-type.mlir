// The integers alone would give other sums.
// test: check
// expected-error @+1 {{!quant.uniform is not supported in a module with 'stablehlo' ops}}
!q = !quant.uniform<i8:f32, 0.5:10>
func.func @main() -> (tensor<2x!q>, tensor<2x!q>) {
  %a = "stablehlo.constant"() {value = dense<[12, 14]> : tensor<2xi8>} : () -> tensor<2x!q>
  %s = stablehlo.add %a, %a : tensor<2x!q>
  %p = stablehlo.multiply %a, %a : tensor<2x!q>
  return %s, %p : tensor<2x!q>, tensor<2x!q>
}
