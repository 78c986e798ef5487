// test: run
// Results that can be represented come out right, although their intermediates could overflow, underflow or cancel.
// output: ( 1, 0 )
// output: ( 4, -3 )
// output: ( inf, -inf )
// output: ( 0, 1.26491e+154 )
// output: ( 9.99994e-161, 9.99994e-161 )
// output: ( 0, -2 )
// output: ( 709.948, 0.785398 )
// output: ( 5e-21, 1e-10 )
// output: ( 1e-20, 1e-20 )
// output: ( 1e-20, 1e-20 )
// output: ( 1.20703e+308, inf )
// output: ( 1, 0 )
// output: ( 0.707107, -0.707107 )
// output: ( 1, 0 )
// output: ( 0, 0 )
// output: ( 2.0353e+188, -inf )
// output: ( inf, 2.0353e+188 )
func.func @print(%z: complex<f64>) {
  %re = complex.re %z : complex<f64>
  %im = complex.im %z : complex<f64>
  %both = vector.from_elements %re, %im : vector<2xf64>
  vector.print %both : vector<2xf64>
  return
}

func.func @main() {
  %a0 = complex.constant [1.5e308, 1.5e308] : complex<f64>
  %b0 = complex.constant [1.5e308, 1.5e308] : complex<f64>
  %r0 = complex.div %a0, %b0 : complex<f64>
  call @print(%r0) : (complex<f64>) -> ()
  %a1 = complex.constant [3.0e-310, 4.0e-310] : complex<f64>
  %b1 = complex.constant [0.0, 1.0e-310] : complex<f64>
  %r1 = complex.div %a1, %b1 : complex<f64>
  call @print(%r1) : (complex<f64>) -> ()
  %a2 = complex.constant [1.0, -1.0] : complex<f64>
  %b2 = complex.constant [0.0, 0.0] : complex<f64>
  %r2 = complex.div %a2, %b2 : complex<f64>
  call @print(%r2) : (complex<f64>) -> ()
  %a3 = complex.constant [-1.6e308, 0.0] : complex<f64>
  %r3 = complex.sqrt %a3 : complex<f64>
  call @print(%r3) : (complex<f64>) -> ()
  %a4 = complex.constant [0.0, 2.0e-320] : complex<f64>
  %r4 = complex.sqrt %a4 : complex<f64>
  call @print(%r4) : (complex<f64>) -> ()
  %a5 = complex.constant [-4.0, -0.0] : complex<f64>
  %r5 = complex.sqrt %a5 : complex<f64>
  call @print(%r5) : (complex<f64>) -> ()
  %a6 = complex.constant [1.5e308, 1.5e308] : complex<f64>
  %r6 = complex.log %a6 : complex<f64>
  call @print(%r6) : (complex<f64>) -> ()
  %a7 = complex.constant [1.0, 1.0e-10] : complex<f64>
  %r7 = complex.log %a7 : complex<f64>
  call @print(%r7) : (complex<f64>) -> ()
  %a8 = complex.constant [1.0e-20, 1.0e-20] : complex<f64>
  %r8 = complex.log1p %a8 : complex<f64>
  call @print(%r8) : (complex<f64>) -> ()
  %a9 = complex.constant [1.0e-20, 1.0e-20] : complex<f64>
  %r9 = complex.expm1 %a9 : complex<f64>
  call @print(%r9) : (complex<f64>) -> ()
  %a10 = complex.constant [710.0, 1.0] : complex<f64>
  %r10 = complex.exp %a10 : complex<f64>
  call @print(%r10) : (complex<f64>) -> ()
  %a11 = complex.constant [1000.0, 1.0] : complex<f64>
  %r11 = complex.tanh %a11 : complex<f64>
  call @print(%r11) : (complex<f64>) -> ()
  %a12 = complex.constant [1.5e308, -1.5e308] : complex<f64>
  %r12 = complex.sign %a12 : complex<f64>
  call @print(%r12) : (complex<f64>) -> ()
  %a13 = complex.constant [0.0, 0.0] : complex<f64>
  %b13 = complex.constant [0.0, 0.0] : complex<f64>
  %r13 = complex.pow %a13, %b13 : complex<f64>
  call @print(%r13) : (complex<f64>) -> ()
  %a14 = complex.constant [0.0, 0.0] : complex<f64>
  %b14 = complex.constant [2.0, 0.0] : complex<f64>
  %r14 = complex.pow %a14, %b14 : complex<f64>
  call @print(%r14) : (complex<f64>) -> ()
  %a15 = complex.constant [1.0e-120, -710.6] : complex<f64>
  %r15 = complex.sin %a15 : complex<f64>
  call @print(%r15) : (complex<f64>) -> ()
  %r16 = complex.cos %a15 : complex<f64>
  call @print(%r16) : (complex<f64>) -> ()
  return
}
