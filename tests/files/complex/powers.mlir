// Any power of 1 is 1, and so is anything to the power 0. Zero to a power with a positive real part is 0.
// test: run
func.func @print_power(%base: complex<f64>, %exponent: complex<f64>) {
  %z = complex.pow %base, %exponent : complex<f64>
  %re = complex.re %z : complex<f64>
  %im = complex.im %z : complex<f64>
  %both = vector.from_elements %re, %im : vector<2xf64>
  vector.print %both : vector<2xf64>
  return
}

func.func @main() {
  %zero = complex.constant [0.0, 0.0] : complex<f64>
  %one = complex.constant [1.0, 0.0] : complex<f64>
  %slanted = complex.constant [2.0, 1.0] : complex<f64>
  %infinite = complex.constant [0x7FF0000000000000 : f64, 0.0] : complex<f64>
  %nan = complex.constant [0x7FF8000000000000 : f64, 0.0] : complex<f64>
  call @print_power(%one, %infinite) : (complex<f64>, complex<f64>) -> () // output: ( 1, 0 )
  call @print_power(%one, %nan) : (complex<f64>, complex<f64>) -> () // output: ( 1, 0 )
  call @print_power(%nan, %zero) : (complex<f64>, complex<f64>) -> () // output: ( 1, 0 )
  call @print_power(%zero, %slanted) : (complex<f64>, complex<f64>) -> () // output: ( 0, 0 )
  return
}
