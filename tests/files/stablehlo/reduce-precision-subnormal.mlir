// The subnormal numbers 1, 2, 3 and 6 times 2^-9 are rounded to multiples of 2^-7, ties to even.
// test: run
// output: tensor<4xf32>
// output: [0.000000, 0.000000, 0.007812, 0.015625]
func.func @main() -> tensor<4xf32> {
  %x = stablehlo.constant dense<[0x01, 0x02, 0x03, 0x06]> : tensor<4xf8E4M3FN>
  %r = stablehlo.reduce_precision %x, format = e4m1 : tensor<4xf8E4M3FN>
  %f = stablehlo.convert %r : (tensor<4xf8E4M3FN>) -> tensor<4xf32>
  return %f : tensor<4xf32>
}
