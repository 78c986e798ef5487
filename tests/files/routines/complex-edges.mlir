// The sign of a zero picks the side of a branch cut, and an infinite angle has no exponential, as in XLA.
// test: run
func.func @main() {
  %cut = stablehlo.constant dense<[(2.0, 0.0), (2.0, -0.0)]> : tensor<2xcomplex<f32>>
  %asin = chlo.asin %cut : tensor<2xcomplex<f32>> -> tensor<2xcomplex<f32>>
  check.expect_almost_eq_const %asin, dense<[(1.570796, 1.316958), (1.570796, -1.316958)]> : tensor<2xcomplex<f32>>
  %far = stablehlo.constant dense<[(0xFF800000, 1.0), (0xFF800000, 0x7F800000)]> : tensor<2xcomplex<f32>>
  %exp = stablehlo.exponential %far : tensor<2xcomplex<f32>>
  check.expect_almost_eq_const %exp, dense<[(0.0, 0.0), (0x7FC00000, 0x7FC00000)]> : tensor<2xcomplex<f32>>
  return
}
