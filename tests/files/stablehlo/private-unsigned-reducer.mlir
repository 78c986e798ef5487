// A function that a custom call names keeps the signs of its types.
// test: run
// output: tensor<3xui32>
// output: [1, 4000000000, 4000000000]
func.func @main() -> tensor<3xui32> {
  %a = stablehlo.constant dense<[1, 4000000000, 3]> : tensor<3xui32>
  %z = stablehlo.constant dense<0> : tensor<ui32>
  %w = stablehlo.constant dense<3> : tensor<1xi32>
  %o = stablehlo.constant dense<1> : tensor<1xi32>
  %p = stablehlo.constant dense<[[2, 0]]> : tensor<1x2xi32>
  %r = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%a, %z, %w, %o, %o, %o, %p) {called_computations=[@red]} : (tensor<3xui32>, tensor<ui32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1x2xi32>) -> tensor<3xui32>
  return %r : tensor<3xui32>
}
func.func private @red(%a: tensor<ui32>, %b: tensor<ui32>) -> tensor<ui32> {
  %c = stablehlo.maximum %a, %b : tensor<ui32>
  return %c : tensor<ui32>
}
