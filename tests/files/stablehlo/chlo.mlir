// CHLO's ops at ordinary points, against SciPy's values.
// test: run
func.func @main() {
  %x = stablehlo.constant dense<[-0.5, 0.25, 0.75]> : tensor<3xf32>
  %p = stablehlo.constant dense<[1.5, 2.5, 4.0]> : tensor<3xf32>
  %i = stablehlo.constant dense<[-8, 5, 12]> : tensor<3xi32>
  %z = stablehlo.constant dense<[(1.0, 2.0), (0.0, -3.0)]> : tensor<2xcomplex<f32>>
  %far = stablehlo.constant dense<[0xFF800000, 1.0, 0x7F800000]> : tensor<3xf32>
  %two = stablehlo.constant dense<2.0> : tensor<f32>
  %count = stablehlo.constant dense<2> : tensor<i32>
  %mask = stablehlo.constant dense<[true, false, true]> : tensor<3xi1>
  %orders = stablehlo.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
  %acos = "chlo.acos"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %acos, dense<[2.0944, 1.31812, 0.72273]> : tensor<3xf32>
  %asinh = "chlo.asinh"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %asinh, dense<[-0.48121, 0.24747, 0.69315]> : tensor<3xf32>
  %atan = "chlo.atan"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %atan, dense<[-0.46365, 0.24498, 0.6435]> : tensor<3xf32>
  %atanh = "chlo.atanh"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %atanh, dense<[-0.54931, 0.25541, 0.97296]> : tensor<3xf32>
  %cosh = "chlo.cosh"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %cosh, dense<[1.12763, 1.03141, 1.29468]> : tensor<3xf32>
  %sinh = "chlo.sinh"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %sinh, dense<[-0.5211, 0.25261, 0.82232]> : tensor<3xf32>
  %tan = "chlo.tan"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %tan, dense<[-0.5463, 0.25534, 0.9316]> : tensor<3xf32>
  %square = "chlo.square"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %square, dense<[0.25, 0.0625, 0.5625]> : tensor<3xf32>
  %bessel_i1e = "chlo.bessel_i1e"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %bessel_i1e, dense<[-0.15642, 0.09811, 0.18989]> : tensor<3xf32>
  %erf = "chlo.erf"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %erf, dense<[-0.5205, 0.27633, 0.71116]> : tensor<3xf32>
  %erfc = "chlo.erfc"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %erfc, dense<[1.5205, 0.72367, 0.28884]> : tensor<3xf32>
  %acosh = "chlo.acosh"(%p) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %acosh, dense<[0.96242, 1.5668, 2.06344]> : tensor<3xf32>
  %conj = "chlo.conj"(%z) : (tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>>
  check.expect_almost_eq_const %conj, dense<[(1.0, -2.0), (0.0, 3.0)]> : tensor<2xcomplex<f32>>
  %is_inf = "chlo.is_inf"(%far) : (tensor<3xf32>) -> tensor<3xi1>
  check.expect_eq_const %is_inf, dense<[true, false, true]> : tensor<3xi1>
  %is_neg_inf = "chlo.is_neg_inf"(%far) : (tensor<3xf32>) -> tensor<3xi1>
  check.expect_eq_const %is_neg_inf, dense<[true, false, false]> : tensor<3xi1>
  %is_pos_inf = "chlo.is_pos_inf"(%far) : (tensor<3xf32>) -> tensor<3xi1>
  check.expect_eq_const %is_pos_inf, dense<[false, false, true]> : tensor<3xi1>
  %polygamma = "chlo.polygamma"(%orders, %p) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %polygamma, dense<[0.9348, -0.2362, 0.04487]> : tensor<3xf32>
  %zeta = "chlo.zeta"(%p, %orders) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %zeta, dense<[2.61238, 0.34149, 0.01982]> : tensor<3xf32>
  %large = stablehlo.constant dense<[1073741824, 1073741824, 1073741824]> : tensor<3xi32>
  %mulhi = "chlo.mulhi"(%i, %large) : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  check.expect_eq_const %mulhi, dense<[-2, 1, 3]> : tensor<3xi32>
  %broadcast_add = "chlo.broadcast_add"(%p, %two) : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  check.expect_almost_eq_const %broadcast_add, dense<[3.5, 4.5, 6.0]> : tensor<3xf32>
  %broadcast_multiply = "chlo.broadcast_multiply"(%p, %two) : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  check.expect_almost_eq_const %broadcast_multiply, dense<[3.0, 5.0, 8.0]> : tensor<3xf32>
  %broadcast_divide = "chlo.broadcast_divide"(%p, %two) : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  check.expect_almost_eq_const %broadcast_divide, dense<[0.75, 1.25, 2.0]> : tensor<3xf32>
  %broadcast_remainder = "chlo.broadcast_remainder"(%p, %two) : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  check.expect_almost_eq_const %broadcast_remainder, dense<[1.5, 0.5, 0.0]> : tensor<3xf32>
  %broadcast_power = "chlo.broadcast_power"(%p, %two) : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  check.expect_almost_eq_const %broadcast_power, dense<[2.25, 6.25, 16.0]> : tensor<3xf32>
  %broadcast_maximum = "chlo.broadcast_maximum"(%p, %two) : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  check.expect_almost_eq_const %broadcast_maximum, dense<[2.0, 2.5, 4.0]> : tensor<3xf32>
  %broadcast_minimum = "chlo.broadcast_minimum"(%p, %two) : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  check.expect_almost_eq_const %broadcast_minimum, dense<[1.5, 2.0, 2.0]> : tensor<3xf32>
  %broadcast_atan2 = "chlo.broadcast_atan2"(%p, %two) : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  check.expect_almost_eq_const %broadcast_atan2, dense<[0.6435, 0.89606, 1.10715]> : tensor<3xf32>
  %broadcast_complex = "chlo.broadcast_complex"(%p, %two) : (tensor<3xf32>, tensor<f32>) -> tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %broadcast_complex, dense<[(1.5, 2.0), (2.5, 2.0), (4.0, 2.0)]> : tensor<3xcomplex<f32>>
  %broadcast_zeta = "chlo.broadcast_zeta"(%p, %two) : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  check.expect_almost_eq_const %broadcast_zeta, dense<[1.61238, 0.34149, 0.08232]> : tensor<3xf32>
  %broadcast_polygamma = "chlo.broadcast_polygamma"(%two, %p) : (tensor<f32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %broadcast_polygamma, dense<[-0.8288, -0.2362, -0.08004]> : tensor<3xf32>
  %broadcast_and = "chlo.broadcast_and"(%i, %count) : (tensor<3xi32>, tensor<i32>) -> tensor<3xi32>
  check.expect_eq_const %broadcast_and, dense<[0, 0, 0]> : tensor<3xi32>
  %broadcast_or = "chlo.broadcast_or"(%i, %count) : (tensor<3xi32>, tensor<i32>) -> tensor<3xi32>
  check.expect_eq_const %broadcast_or, dense<[-6, 7, 14]> : tensor<3xi32>
  %broadcast_xor = "chlo.broadcast_xor"(%i, %count) : (tensor<3xi32>, tensor<i32>) -> tensor<3xi32>
  check.expect_eq_const %broadcast_xor, dense<[-6, 7, 14]> : tensor<3xi32>
  %broadcast_shift_left = "chlo.broadcast_shift_left"(%i, %count) : (tensor<3xi32>, tensor<i32>) -> tensor<3xi32>
  check.expect_eq_const %broadcast_shift_left, dense<[-32, 20, 48]> : tensor<3xi32>
  %broadcast_shift_right_arithmetic = "chlo.broadcast_shift_right_arithmetic"(%i, %count) : (tensor<3xi32>, tensor<i32>) -> tensor<3xi32>
  check.expect_eq_const %broadcast_shift_right_arithmetic, dense<[-2, 1, 3]> : tensor<3xi32>
  %broadcast_shift_right_logical = "chlo.broadcast_shift_right_logical"(%i, %count) : (tensor<3xi32>, tensor<i32>) -> tensor<3xi32>
  check.expect_eq_const %broadcast_shift_right_logical, dense<[1073741822, 1, 3]> : tensor<3xi32>
  %broadcast_compare = "chlo.broadcast_compare"(%p, %two) {comparison_direction = #chlo<comparison_direction LT>} : (tensor<3xf32>, tensor<f32>) -> tensor<3xi1>
  check.expect_eq_const %broadcast_compare, dense<[true, false, false]> : tensor<3xi1>
  %broadcast_select = "chlo.broadcast_select"(%mask, %p, %two) : (tensor<3xi1>, tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  check.expect_almost_eq_const %broadcast_select, dense<[1.5, 2.0, 4.0]> : tensor<3xf32>
  %constant_like = "chlo.constant_like"(%p) {value = 7.0 : f32} : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %constant_like, dense<[7.0, 7.0, 7.0]> : tensor<3xf32>
  %rows = stablehlo.constant dense<[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]> : tensor<3x2xf32>
  %weights = stablehlo.constant dense<[[[1.0], [10.0]], [[-1.0], [1.0]]]> : tensor<2x2x1xf32>
  %groups = stablehlo.constant dense<[2, 1]> : tensor<2xi32>
  %ragged_dot = "chlo.ragged_dot"(%rows, %weights, %groups) {ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>} : (tensor<3x2xf32>, tensor<2x2x1xf32>, tensor<2xi32>) -> tensor<3x1xf32>
  check.expect_almost_eq_const %ragged_dot, dense<[[21.0], [43.0], [1.0]]> : tensor<3x1xf32>
  %next = chlo.broadcast_next_after %p, %two : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  %neighbours = chlo.constant dense<[0x3FC00001, 0x401FFFFF, 0x407FFFFF]> : tensor<3xf32>
  check.expect_eq %next, %neighbours : tensor<3xf32>
  %scan:2 = chlo.scan(%p) inits(%two) dimension=0 {
  ^bb0(%factor: tensor<f32>, %so_far: tensor<f32>):
    %product = stablehlo.multiply %factor, %so_far : tensor<f32>
    stablehlo.return %so_far, %product : tensor<f32>, tensor<f32>
  } : (tensor<3xf32>, tensor<f32>) -> (tensor<3xf32>, tensor<f32>)
  check.expect_eq_const %scan#0, dense<[2.0, 3.0, 7.5]> : tensor<3xf32>
  check.expect_eq_const %scan#1, dense<30.0> : tensor<f32>
  return
}
