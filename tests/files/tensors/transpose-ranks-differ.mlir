// test: check
func.func @f(%a: tensor<2x3xf32>, %b: tensor<3x2x1xf32>) -> tensor<3x2x1xf32> {
  // expected-error @+1 {{to have one rank}}
  %r = linalg.transpose ins(%a : tensor<2x3xf32>) outs(%b : tensor<3x2x1xf32>) permutation = [1, 0]
  return %r : tensor<3x2x1xf32>
}
