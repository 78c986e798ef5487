// The parts are beyond the range of f64, and their squares beyond their own.
// test: run
// output: 1.66667
// output: 1.41421
func.func @main() {
  %a = arith.constant 3.0e3000 : f128
  %b = arith.constant 4.0e3000 : f128
  %z = complex.create %a, %b : complex<f128>
  %r = complex.abs %z : complex<f128>
  %q = arith.divf %r, %a : f128
  %d = arith.truncf %q : f128 to f64
  vector.print %d : f64
  %a1 = arith.divf %a, %a : f128
  %c = arith.divf %a1, %a : f128
  %y = complex.create %c, %c : complex<f128>
  %s = complex.abs %y : complex<f128>
  %t = arith.divf %s, %c : f128
  %e = arith.truncf %t : f128 to f64
  vector.print %e : f64
  return
}
