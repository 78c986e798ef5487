// A size that is converted to i8 has the value of that i8.
// test: run
// output: tensor<2xi32>
// output: [0, 1]
func.func @main() -> tensor<?xi32> {
  %a = stablehlo.constant dense<[258]> : tensor<1xindex>
  %b = stablehlo.optimization_barrier %a : tensor<1xindex>
  %s = stablehlo.convert %b : (tensor<1xindex>) -> tensor<1xi8>
  %r = stablehlo.dynamic_iota %s, dim=0 : (tensor<1xi8>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}
