// test: run
func.func @main() {
  %a = stablehlo.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %b = stablehlo.constant dense<[[1.0, 0.0], [10.0, -1.0]]> : tensor<2x2xf32>
  %product = stablehlo.dot_general %a, %b, contracting_dims = [0] x [0] : (tensor<2x3xf32>, tensor<2x2xf32>) -> tensor<3x2xf32>
  %turned = stablehlo.transpose %product, dims = [1, 0] : (tensor<3x2xf32>) -> tensor<2x3xf32>
  check.expect_eq_const %turned, dense<[[41.0, 52.0, 63.0], [-4.0, -5.0, -6.0]]> : tensor<2x3xf32>

  // A sum in bf16 would stop at 256.
  %ones = stablehlo.constant dense<1.0> : tensor<1024xbf16>
  %count = stablehlo.dot_general %ones, %ones, contracting_dims = [0] x [0] : (tensor<1024xbf16>, tensor<1024xbf16>) -> tensor<bf16>
  check.expect_eq_const %count, dense<1024.0> : tensor<bf16>

  %image = stablehlo.reshape %a : (tensor<2x3xf32>) -> tensor<1x2x3xf32>
  %filters = stablehlo.reshape %b : (tensor<2x2xf32>) -> tensor<2x1x2xf32>
  %grouped = stablehlo.convolution(%image, %filters) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {stride = [2], pad = [[1, 0]]}
    {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<1x2x3xf32>, tensor<2x1x2xf32>) -> tensor<1x2x2xf32>
  check.expect_eq_const %grouped, dense<[[[0.0, 2.0], [-4.0, 44.0]]]> : tensor<1x2x2xf32>

  // A reduction of one term still starts from its initial value.
  %start = stablehlo.constant dense<3.5> : tensor<f32>
  %raised = stablehlo.reduce(%image init: %start) applies stablehlo.maximum across dimensions = [0] : (tensor<1x2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  check.expect_eq_const %raised, dense<[[3.5, 3.5, 3.5], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  return
}
