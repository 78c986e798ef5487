// The squares of the operands overflow, and vanish.
// test: run
// test: run --interpret
// output: 0.785398
// output: 0.785398
func.func @show(%x: f64) {
  %zero = arith.constant 0.0 : f64
  %z = complex.create %x, %zero : complex<f64>
  %angle = complex.atan2 %z, %z : complex<f64>
  %size = complex.abs %angle : complex<f64>
  vector.print %size : f64
  return
}
func.func @main() {
  %huge = arith.constant 1.0e200 : f64
  %tiny = arith.constant 1.0e-200 : f64
  call @show(%huge) : (f64) -> ()
  call @show(%tiny) : (f64) -> ()
  return
}
