// Neither subnormal parts, nor a ratio or a product that underflows, lose a quotient that can be represented.
// test: run
// test: run -O0
// output: 0.6
// output: 0.2
// output: 1e+200
// output: -1e-130
// output: 1e-250
// output: 1e-100
func.func @show(%a: complex<f64>, %b: complex<f64>) {
  %quotient = complex.div %a, %b : complex<f64>
  %re = complex.re %quotient : complex<f64>
  %im = complex.im %quotient : complex<f64>
  vector.print %re : f64
  vector.print %im : f64
  return
}
func.func @main() {
  %a = complex.constant [4.9406564584124654e-324, 4.9406564584124654e-324] : complex<f64>
  %b = complex.constant [9.8813129168249309e-324, 4.9406564584124654e-324] : complex<f64>
  call @show(%a, %b) : (complex<f64>, complex<f64>) -> ()
  %c = complex.constant [1.0e300, 0.0] : complex<f64>
  %d = complex.constant [1.0e100, 1.0e-230] : complex<f64>
  call @show(%c, %d) : (complex<f64>, complex<f64>) -> ()
  %e = complex.constant [0.0, 1.0e-200] : complex<f64>
  %f = complex.constant [1.0e-100, 1.0e-250] : complex<f64>
  call @show(%e, %f) : (complex<f64>, complex<f64>) -> ()
  return
}
