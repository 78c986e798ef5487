// test: run
// test: run --interpret
// A result that `%f` would round to nearly nothing prints as `%e`.
func.func @main() -> (tensor<5xf64>, complex<f32>) {
  %reals = arith.constant dense<[1.0e-8, -9.5e-5, 1.0e-4, 0.0, 2.5e-300]> : tensor<5xf64>
  %complex = complex.constant [0.5 : f32, 2.0e-6 : f32] : complex<f32>
  return %reals, %complex : tensor<5xf64>, complex<f32>
}
// output: tensor<5xf64>
// output: [1.000000e-08, -9.500000e-05, 0.000100, 0.000000, 2.500000e-300]
// output: (0.500000, 2.000000e-06)
