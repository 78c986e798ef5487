// True is the greater.
// test: run
// output: tensor<2xi1>
// output: [1, 0]
func.func @main() -> tensor<2xi1> {
  %a = "tosa.const"() {values = dense<[true, false]> : tensor<2xi1>} : () -> tensor<2xi1>
  %b = "tosa.const"() {values = dense<[false, false]> : tensor<2xi1>} : () -> tensor<2xi1>
  %r = tosa.maximum %a, %b : (tensor<2xi1>, tensor<2xi1>) -> tensor<2xi1>
  return %r : tensor<2xi1>
}
