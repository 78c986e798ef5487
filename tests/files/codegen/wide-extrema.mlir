// LLVM cannot select the maximum or the minimum of an f128.
// test: run
// output: 1.5
// output: -2.5
func.func @extrema(%a: f128, %b: f128) {
  %larger = arith.maximumf %a, %b : f128
  %smaller = arith.minimumf %a, %b : f128
  %first = arith.truncf %larger : f128 to f64
  %second = arith.truncf %smaller : f128 to f64
  vector.print %first : f64
  vector.print %second : f64
  return
}

func.func @main() {
  %a = arith.constant 1.5 : f128
  %b = arith.constant -2.5 : f128
  func.call @extrema(%a, %b) : (f128, f128) -> ()
  return
}
