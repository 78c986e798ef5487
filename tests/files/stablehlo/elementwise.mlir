// The elementwise ops, against NumPy's values.
// test: run
func.func @main() {
  %x = stablehlo.constant dense<[-0.5, 0.25, 0.75]> : tensor<3xf32>
  %p = stablehlo.constant dense<[1.5, 2.5, 4.0]> : tensor<3xf32>
  %i = stablehlo.constant dense<[-8, 5, 12]> : tensor<3xi32>
  %z = stablehlo.constant dense<[(1.0, 2.0), (0.0, -3.0)]> : tensor<2xcomplex<f32>>
  %far = stablehlo.constant dense<[0xFF800000, 1.0, 0x7F800000]> : tensor<3xf32>
  %j = stablehlo.constant dense<[1, 3, 2]> : tensor<3xi32>
  %abs = "stablehlo.abs"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %abs, dense<[0.5, 0.25, 0.75]> : tensor<3xf32>
  %sign = "stablehlo.sign"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %sign, dense<[-1.0, 1.0, 1.0]> : tensor<3xf32>
  %ceil = "stablehlo.ceil"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %ceil, dense<[0.0, 1.0, 1.0]> : tensor<3xf32>
  %floor = "stablehlo.floor"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %floor, dense<[-1.0, 0.0, 0.0]> : tensor<3xf32>
  %cbrt = "stablehlo.cbrt"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %cbrt, dense<[-0.7937, 0.62996, 0.90856]> : tensor<3xf32>
  %cosine = "stablehlo.cosine"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %cosine, dense<[0.87758, 0.96891, 0.73169]> : tensor<3xf32>
  %exponential_minus_one = "stablehlo.exponential_minus_one"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %exponential_minus_one, dense<[-0.39347, 0.28403, 1.117]> : tensor<3xf32>
  %log_plus_one = "stablehlo.log_plus_one"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %log_plus_one, dense<[-0.69315, 0.22314, 0.55962]> : tensor<3xf32>
  %logistic = "stablehlo.logistic"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %logistic, dense<[0.37754, 0.56218, 0.67918]> : tensor<3xf32>
  %sine = "stablehlo.sine"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %sine, dense<[-0.47943, 0.2474, 0.68164]> : tensor<3xf32>
  %tan = "stablehlo.tan"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %tan, dense<[-0.5463, 0.25534, 0.9316]> : tensor<3xf32>
  %tanh = "stablehlo.tanh"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %tanh, dense<[-0.46212, 0.24492, 0.63515]> : tensor<3xf32>
  %log = "stablehlo.log"(%p) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %log, dense<[0.40547, 0.91629, 1.38629]> : tensor<3xf32>
  %sqrt = "stablehlo.sqrt"(%p) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %sqrt, dense<[1.22474, 1.58114, 2.0]> : tensor<3xf32>
  %rsqrt = "stablehlo.rsqrt"(%p) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %rsqrt, dense<[0.8165, 0.63246, 0.5]> : tensor<3xf32>
  %round_nearest_even = "stablehlo.round_nearest_even"(%p) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %round_nearest_even, dense<[2.0, 2.0, 4.0]> : tensor<3xf32>
  %round_nearest_afz = "stablehlo.round_nearest_afz"(%p) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %round_nearest_afz, dense<[2.0, 3.0, 4.0]> : tensor<3xf32>
  %subtract = "stablehlo.subtract"(%p, %x) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %subtract, dense<[2.0, 2.25, 3.25]> : tensor<3xf32>
  %multiply = "stablehlo.multiply"(%p, %x) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %multiply, dense<[-0.75, 0.625, 3.0]> : tensor<3xf32>
  %power = "stablehlo.power"(%p, %x) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %power, dense<[0.8165, 1.25743, 2.82843]> : tensor<3xf32>
  %minimum = "stablehlo.minimum"(%p, %x) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %minimum, dense<[-0.5, 0.25, 0.75]> : tensor<3xf32>
  %atan2 = "stablehlo.atan2"(%p, %x) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %atan2, dense<[1.89255, 1.47113, 1.38545]> : tensor<3xf32>
  %complex = "stablehlo.complex"(%p, %x) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %complex, dense<[(1.5, -0.5), (2.5, 0.25), (4.0, 0.75)]> : tensor<3xcomplex<f32>>
  %real = "stablehlo.real"(%z) : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  check.expect_almost_eq_const %real, dense<[1.0, 0.0]> : tensor<2xf32>
  %imag = "stablehlo.imag"(%z) : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  check.expect_almost_eq_const %imag, dense<[2.0, -3.0]> : tensor<2xf32>
  %is_finite = "stablehlo.is_finite"(%far) : (tensor<3xf32>) -> tensor<3xi1>
  check.expect_eq_const %is_finite, dense<[false, true, false]> : tensor<3xi1>
  %not = "stablehlo.not"(%i) : (tensor<3xi32>) -> tensor<3xi32>
  check.expect_eq_const %not, dense<[7, -6, -13]> : tensor<3xi32>
  %popcnt = "stablehlo.popcnt"(%i) : (tensor<3xi32>) -> tensor<3xi32>
  check.expect_eq_const %popcnt, dense<[29, 2, 2]> : tensor<3xi32>
  %count_leading_zeros = "stablehlo.count_leading_zeros"(%i) : (tensor<3xi32>) -> tensor<3xi32>
  check.expect_eq_const %count_leading_zeros, dense<[0, 29, 28]> : tensor<3xi32>
  %and = "stablehlo.and"(%i, %j) : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  check.expect_eq_const %and, dense<[0, 1, 0]> : tensor<3xi32>
  %or = "stablehlo.or"(%i, %j) : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  check.expect_eq_const %or, dense<[-7, 7, 14]> : tensor<3xi32>
  %xor = "stablehlo.xor"(%i, %j) : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  check.expect_eq_const %xor, dense<[-7, 6, 14]> : tensor<3xi32>
  %shift_right_logical = "stablehlo.shift_right_logical"(%i, %j) : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  check.expect_eq_const %shift_right_logical, dense<[2147483644, 0, 3]> : tensor<3xi32>
  %clamp = "stablehlo.clamp"(%x, %far, %p) : (tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %clamp, dense<[-0.5, 1.0, 4.0]> : tensor<3xf32>
  %reduce_precision = "stablehlo.reduce_precision"(%p) {exponent_bits = 8 : i32, mantissa_bits = 1 : i32} : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %reduce_precision, dense<[1.5, 2.0, 4.0]> : tensor<3xf32>
  %bitcast_convert = "stablehlo.bitcast_convert"(%p) : (tensor<3xf32>) -> tensor<3xi32>
  check.expect_eq_const %bitcast_convert, dense<[1069547520, 1075838976, 1082130432]> : tensor<3xi32>
  %mapped = "stablehlo.map"(%p, %x) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %difference = stablehlo.subtract %a, %b : tensor<f32>
    stablehlo.return %difference : tensor<f32>
  }) {dimensions = array<i64: 0>} : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_close %mapped, %subtract, max_ulp_difference = 0 : tensor<3xf32>, tensor<3xf32>
  check.expect_almost_eq %mapped, %subtract : tensor<3xf32>
  return
}
