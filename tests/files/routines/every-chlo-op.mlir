// Each of CHLO's ops, against values from Python and SciPy.
// test: run
// output: checked
func.func @main() {
  %x = stablehlo.constant dense<[0.25, -0.5]> : tensor<2xf32>
  %y = stablehlo.constant dense<[1.5, 3.0]> : tensor<2xf32>
  %acos = chlo.acos %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %acos, dense<[1.318116, 2.094395]> : tensor<2xf32>
  %asin = chlo.asin %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %asin, dense<[0.25268, -0.523599]> : tensor<2xf32>
  %asinh = chlo.asinh %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %asinh, dense<[0.247466, -0.481212]> : tensor<2xf32>
  %atan = chlo.atan %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %atan, dense<[0.244979, -0.463648]> : tensor<2xf32>
  %atanh = chlo.atanh %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %atanh, dense<[0.255413, -0.549306]> : tensor<2xf32>
  %cosh = chlo.cosh %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %cosh, dense<[1.031413, 1.127626]> : tensor<2xf32>
  %sinh = chlo.sinh %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %sinh, dense<[0.252612, -0.521095]> : tensor<2xf32>
  %tan = chlo.tan %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %tan, dense<[0.255342, -0.546302]> : tensor<2xf32>
  %square = chlo.square %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %square, dense<[0.0625, 0.25]> : tensor<2xf32>
  %bessel_i1e = chlo.bessel_i1e %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %bessel_i1e, dense<[0.098113, -0.156421]> : tensor<2xf32>
  %digamma = chlo.digamma %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %digamma, dense<[-4.227454, 0.03649]> : tensor<2xf32>
  %erf = chlo.erf %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %erf, dense<[0.276326, -0.5205]> : tensor<2xf32>
  %erfc = chlo.erfc %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %erfc, dense<[0.723674, 1.5205]> : tensor<2xf32>
  %erf_inv = chlo.erf_inv %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %erf_inv, dense<[0.225312, -0.476936]> : tensor<2xf32>
  %lgamma = chlo.lgamma %x : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %lgamma, dense<[1.288023, 1.265512]> : tensor<2xf32>
  %acosh = chlo.acosh %y : tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %acosh, dense<[0.962424, 1.762747]> : tensor<2xf32>
  %far = stablehlo.constant dense<[0xFF800000, 0x7F800000]> : tensor<2xf32>
  %is_inf = chlo.is_inf %far : tensor<2xf32> -> tensor<2xi1>
  check.expect_eq_const %is_inf, dense<[true, true]> : tensor<2xi1>
  %is_neg_inf = chlo.is_neg_inf %far : tensor<2xf32> -> tensor<2xi1>
  check.expect_eq_const %is_neg_inf, dense<[true, false]> : tensor<2xi1>
  %is_pos_inf = chlo.is_pos_inf %far : tensor<2xf32> -> tensor<2xi1>
  check.expect_eq_const %is_pos_inf, dense<[false, true]> : tensor<2xi1>

  %twos = "chlo.constant_like"(%x) <{value = 2.0 : f32}> : (tensor<2xf32>) -> tensor<2xf32>
  %two = chlo.constant dense<2.0> : tensor<f32>
  %zeta = chlo.zeta %twos, %y : tensor<2xf32>, tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %zeta, dense<[0.934802, 0.394934]> : tensor<2xf32>
  %broadcast_zeta = chlo.broadcast_zeta %two, %y : (tensor<f32>, tensor<2xf32>) -> tensor<2xf32>
  check.expect_almost_eq_const %broadcast_zeta, dense<[0.934802, 0.394934]> : tensor<2xf32>
  %polygamma = chlo.polygamma %twos, %y : tensor<2xf32>, tensor<2xf32> -> tensor<2xf32>
  check.expect_almost_eq_const %polygamma, dense<[-0.828797, -0.154114]> : tensor<2xf32>
  %broadcast_polygamma = chlo.broadcast_polygamma %two, %y : (tensor<f32>, tensor<2xf32>) -> tensor<2xf32>
  check.expect_almost_eq_const %broadcast_polygamma, dense<[-0.828797, -0.154114]> : tensor<2xf32>
  %broadcast_add = chlo.broadcast_add %y, %two : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  check.expect_almost_eq_const %broadcast_add, dense<[3.5, 5.0]> : tensor<2xf32>
  %broadcast_subtract = chlo.broadcast_subtract %y, %two : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  check.expect_almost_eq_const %broadcast_subtract, dense<[-0.5, 1.0]> : tensor<2xf32>
  %broadcast_multiply = chlo.broadcast_multiply %y, %two : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  check.expect_almost_eq_const %broadcast_multiply, dense<[3.0, 6.0]> : tensor<2xf32>
  %broadcast_divide = chlo.broadcast_divide %y, %two : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  check.expect_almost_eq_const %broadcast_divide, dense<[0.75, 1.5]> : tensor<2xf32>
  %broadcast_remainder = chlo.broadcast_remainder %y, %two : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  check.expect_almost_eq_const %broadcast_remainder, dense<[1.5, 1.0]> : tensor<2xf32>
  %broadcast_power = chlo.broadcast_power %y, %two : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  check.expect_almost_eq_const %broadcast_power, dense<[2.25, 9.0]> : tensor<2xf32>
  %broadcast_maximum = chlo.broadcast_maximum %y, %two : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  check.expect_almost_eq_const %broadcast_maximum, dense<[2.0, 3.0]> : tensor<2xf32>
  %broadcast_minimum = chlo.broadcast_minimum %y, %two : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  check.expect_almost_eq_const %broadcast_minimum, dense<[1.5, 2.0]> : tensor<2xf32>
  %broadcast_atan2 = chlo.broadcast_atan2 %y, %two : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  check.expect_almost_eq_const %broadcast_atan2, dense<[0.643501, 0.982794]> : tensor<2xf32>
  %next = chlo.next_after %y, %twos : tensor<2xf32>, tensor<2xf32> -> tensor<2xf32>
  check.expect_eq_const %next, dense<[0x3FC00001, 0x403FFFFF]> : tensor<2xf32>
  %also_next = chlo.broadcast_next_after %y, %two : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  check.expect_eq %also_next, %next : tensor<2xf32>
  %broadcast_complex = chlo.broadcast_complex %y, %two : (tensor<2xf32>, tensor<f32>) -> tensor<2xcomplex<f32>>
  check.expect_almost_eq_const %broadcast_complex, dense<[(1.5, 2.0), (3.0, 2.0)]> : tensor<2xcomplex<f32>>
  %conj = chlo.conj %broadcast_complex : tensor<2xcomplex<f32>> -> tensor<2xcomplex<f32>>
  check.expect_almost_eq_const %conj, dense<[(1.5, -2.0), (3.0, -2.0)]> : tensor<2xcomplex<f32>>
  %broadcast_compare = chlo.broadcast_compare %y, %two {comparison_direction = #chlo<comparison_direction LT>} : (tensor<2xf32>, tensor<f32>) -> tensor<2xi1>
  check.expect_eq_const %broadcast_compare, dense<[true, false]> : tensor<2xi1>
  %broadcast_select = chlo.broadcast_select %broadcast_compare, %x, %two : (tensor<2xi1>, tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  check.expect_almost_eq_const %broadcast_select, dense<[0.25, 2.0]> : tensor<2xf32>

  %i = stablehlo.constant dense<[-7, 12]> : tensor<2xi32>
  %five = stablehlo.constant dense<5> : tensor<i32>
  %large = stablehlo.constant dense<1073741824> : tensor<2xi32>
  %broadcast_and = chlo.broadcast_and %i, %five : (tensor<2xi32>, tensor<i32>) -> tensor<2xi32>
  check.expect_eq_const %broadcast_and, dense<[1, 4]> : tensor<2xi32>
  %broadcast_or = chlo.broadcast_or %i, %five : (tensor<2xi32>, tensor<i32>) -> tensor<2xi32>
  check.expect_eq_const %broadcast_or, dense<[-3, 13]> : tensor<2xi32>
  %broadcast_xor = chlo.broadcast_xor %i, %five : (tensor<2xi32>, tensor<i32>) -> tensor<2xi32>
  check.expect_eq_const %broadcast_xor, dense<[-4, 9]> : tensor<2xi32>
  %broadcast_shift_left = chlo.broadcast_shift_left %i, %five : (tensor<2xi32>, tensor<i32>) -> tensor<2xi32>
  check.expect_eq_const %broadcast_shift_left, dense<[-224, 384]> : tensor<2xi32>
  %broadcast_shift_right_arithmetic = chlo.broadcast_shift_right_arithmetic %i, %five : (tensor<2xi32>, tensor<i32>) -> tensor<2xi32>
  check.expect_eq_const %broadcast_shift_right_arithmetic, dense<[-1, 0]> : tensor<2xi32>
  %broadcast_shift_right_logical = chlo.broadcast_shift_right_logical %i, %five : (tensor<2xi32>, tensor<i32>) -> tensor<2xi32>
  check.expect_eq_const %broadcast_shift_right_logical, dense<[134217727, 0]> : tensor<2xi32>
  %mulhi = chlo.mulhi %i, %large : tensor<2xi32>, tensor<2xi32> -> tensor<2xi32>
  check.expect_eq_const %mulhi, dense<[-2, 3]> : tensor<2xi32>
  %top:2 = chlo.top_k(%i, k = 1) : tensor<2xi32> -> (tensor<1xi32>, tensor<1xi32>)
  check.expect_eq_const %top#0, dense<12> : tensor<1xi32>
  %sums, %total = chlo.scan(%i) inits(%five) dimension = 0 {
  ^bb0(%term: tensor<i32>, %so_far: tensor<i32>):
    %sum = stablehlo.add %term, %so_far : tensor<i32>
    stablehlo.return %sum, %sum : tensor<i32>, tensor<i32>
  } : (tensor<2xi32>, tensor<i32>) -> (tensor<2xi32>, tensor<i32>)
  check.expect_eq_const %sums, dense<[-2, 10]> : tensor<2xi32>

  %rows = stablehlo.constant dense<[[1, 2], [3, 4], [5, 6], [7, 8]]> : tensor<4x2xi32>
  %experts = stablehlo.constant dense<[[[1], [1]], [[10], [0]]]> : tensor<2x2x1xi32>
  %groups = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %routed = "chlo.ragged_dot"(%rows, %experts, %groups) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<
      lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>}>
      : (tensor<4x2xi32>, tensor<2x2x1xi32>, tensor<2xi32>) -> tensor<4x1xi32>
  check.expect_eq_const %routed, dense<[[3], [30], [50], [0]]> : tensor<4x1xi32>
  vector.print str "checked\n"
  return
}
