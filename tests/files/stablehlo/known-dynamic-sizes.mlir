// The types say `?`, but the compiler can see each size.
// test: run
func.func @main() {
  %ones = stablehlo.constant dense<1.0> : tensor<1x5x4xf32>
  %twos = stablehlo.constant dense<[[[1.0, 2.0], [3.0, 4.0]]]> : tensor<1x2x2xf32>
  %image = tensor.cast %ones : tensor<1x5x4xf32> to tensor<?x?x?xf32>
  %weights = tensor.cast %twos : tensor<1x2x2xf32> to tensor<?x?x?xf32>
  %grouped = stablehlo.convolution(%image, %weights) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [5]}
    {batch_group_count = 1, feature_group_count = 2} : (tensor<?x?x?xf32>, tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  %sums = tensor.cast %grouped : tensor<?x?x?xf32> to tensor<1x1x2xf32>
  check.expect_eq_const %sums, dense<[[[4.0, 6.0]]]> : tensor<1x1x2xf32>
  return
}
