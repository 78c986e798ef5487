// CHLO's functions at their poles and edges, and its broadcasts.
// test: run
func.func @main() {
  %x = stablehlo.constant dense<[-1.0, 0.0, 0.5, 1.0, 2.0]> : tensor<5xf32>
  %inverse = chlo.erf_inv %x : tensor<5xf32> -> tensor<5xf32>
  check.expect_almost_eq_const %inverse, dense<[0xFF800000, 0.0, 0.476936, 0x7F800000, 0x7FC00000]> : tensor<5xf32>
  %lgamma = chlo.lgamma %x : tensor<5xf32> -> tensor<5xf32>
  check.expect_almost_eq_const %lgamma, dense<[0x7F800000, 0x7F800000, 0.572365, 0.0, 0.0]> : tensor<5xf32>
  %far = stablehlo.constant dense<[-3.0e38, -1.0e37, 3.0e38]> : tensor<3xf32>
  %far_lgamma = chlo.lgamma %far : tensor<3xf32> -> tensor<3xf32>
  check.expect_eq_const %far_lgamma, dense<0x7F800000> : tensor<3xf32>
  %digamma = chlo.digamma %x : tensor<5xf32> -> tensor<5xf32>
  check.expect_almost_eq_const %digamma, dense<[0x7FC00000, 0x7FC00000, -1.96351, -0.577216, 0.422784]> : tensor<5xf32>

  %one = stablehlo.constant dense<1.0> : tensor<5xf32>
  %next = chlo.next_after %x, %one : tensor<5xf32>, tensor<5xf32> -> tensor<5xf32>
  check.expect_eq_const %next, dense<[0xBF7FFFFF, 0x00000001, 0x3F000001, 1.0, 0x3FFFFFFF]> : tensor<5xf32>

  %column = stablehlo.constant dense<[[10], [20]]> : tensor<2x1xi32>
  %row = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
  %table = chlo.broadcast_subtract %column, %row : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %table, dense<[[9, 8, 7], [19, 18, 17]]> : tensor<2x3xi32>
  return
}
