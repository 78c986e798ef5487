// A wide float just beside a tie rounds away from it, although the nearest f64 is the tie itself.
// test: run
// test: run -O0
// output: 1.125
// output: 1.125
// output: 1
func.func private @show(%tie: f128, %offset: f128) {
  %wide = arith.addf %tie, %offset : f128
  %small = arith.truncf %wide : f128 to f8E4M3FN
  %shown = arith.extf %small : f8E4M3FN to f32
  vector.print %shown : f32
  return
}

func.func @main() {
  %low = arith.constant 1.0625 : f128
  %high = arith.constant 1.1875 : f128
  %more = arith.constant 1.0e-25 : f128
  %less = arith.constant -1.0e-25 : f128
  func.call @show(%low, %more) : (f128, f128) -> ()
  func.call @show(%high, %less) : (f128, f128) -> ()
  func.call @show(%low, %less) : (f128, f128) -> ()
  return
}
