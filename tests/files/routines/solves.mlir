// Cholesky's factorisation and triangular solves read one triangle, and LU reports a singular matrix.
// test: run
// output: checked
func.func @main() {
  %a = stablehlo.constant dense<[[4.0, 0x7FC00000], [2.0, 10.0]]> : tensor<2x2xf32>
  %l = stablehlo.cholesky %a, lower = true : tensor<2x2xf32>
  check.expect_eq_const %l, dense<[[2.0, 0.0], [1.0, 3.0]]> : tensor<2x2xf32>
  %b = stablehlo.constant dense<[[8.0], [20.0]]> : tensor<2x1xf32>
  %x = "stablehlo.triangular_solve"(%a, %b) <{left_side = true, lower = true, unit_diagonal = false,
      transpose_a = #stablehlo<transpose TRANSPOSE>}> : (tensor<2x2xf32>, tensor<2x1xf32>) -> tensor<2x1xf32>
  check.expect_eq_const %x, dense<[[1.0], [2.0]]> : tensor<2x1xf32>

  %two = stablehlo.constant dense<[[[1.0, 3.0], [2.0, 4.0]], [[1.0, 2.0], [1.0, 2.0]]]> : tensor<2x2x2xf64>
  %lu, %pivots, %info = stablehlo.custom_call @lapack_dgetrf_ffi(%two)
      : (tensor<2x2x2xf64>) -> (tensor<2x2x2xf64>, tensor<2x2xi32>, tensor<2xi32>)
  check.expect_eq_const %lu, dense<[[[2.0, 4.0], [0.5, 1.0]], [[1.0, 2.0], [1.0, 0.0]]]> : tensor<2x2x2xf64>
  check.expect_eq_const %pivots, dense<[[2, 2], [1, 2]]> : tensor<2x2xi32>
  check.expect_eq_const %info, dense<[0, 2]> : tensor<2xi32>
  vector.print str "checked\n"
  return
}
