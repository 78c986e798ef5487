// Fourier transforms have NumPy's signs and scales. `scripts/test-numerics` has the other lengths and layouts.
// test: run
// output: checked
func.func @main() {
  %x = stablehlo.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %half = stablehlo.fft %x, type = RFFT, length = [4] : (tensor<4xf32>) -> tensor<3xcomplex<f32>>
  check.expect_eq_const %half, dense<[(10.0, 0.0), (-2.0, 2.0), (-2.0, 0.0)]> : tensor<3xcomplex<f32>>

  // The first and the middle element of a real signal's transform have no imaginary part, so that is not read.
  %noisy = stablehlo.constant dense<[(10.0, 9.0), (-2.0, 2.0), (-2.0, 9.0)]> : tensor<3xcomplex<f32>>
  %back = stablehlo.fft %noisy, type = IRFFT, length = [4] : (tensor<3xcomplex<f32>>) -> tensor<4xf32>
  check.expect_eq %back, %x : tensor<4xf32>

  %z = stablehlo.constant dense<[(0.0, 0.0), (3.0, 0.0), (0.0, 0.0)]> : tensor<3xcomplex<f64>>
  %wave = stablehlo.fft %z, type = IFFT, length = [3] : (tensor<3xcomplex<f64>>) -> tensor<3xcomplex<f64>>
  check.expect_almost_eq_const %wave, dense<[(1.0, 0.0), (-0.5, 0.866025), (-0.5, -0.866025)]> : tensor<3xcomplex<f64>>
  vector.print str "checked\n"
  return
}
