// A named op converts real numbers and narrower complex ones to its complex output.
// test: run
// output: 2
// output: 0
func.func @main() {
  %reals = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %narrow_empty = tensor.empty() : tensor<2xcomplex<f32>>
  %narrow = linalg.copy ins(%reals : tensor<2xf32>) outs(%narrow_empty : tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>>
  %wide_empty = tensor.empty() : tensor<2xcomplex<f64>>
  %wide = linalg.copy ins(%narrow : tensor<2xcomplex<f32>>) outs(%wide_empty : tensor<2xcomplex<f64>>) -> tensor<2xcomplex<f64>>
  %c1 = arith.constant 1 : index
  %number = tensor.extract %wide[%c1] : tensor<2xcomplex<f64>>
  %real = complex.re %number : complex<f64>
  %imaginary = complex.im %number : complex<f64>
  vector.print %real : f64
  vector.print %imaginary : f64
  return
}
