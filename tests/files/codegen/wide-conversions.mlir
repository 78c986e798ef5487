// test: run --input -1.0e60 --input -2.75
// Integers wider than any that LLVM converts itself on every target.
func.func @main(%large: f64, %small: f32) {
  %wide = arith.fptosi %large : f64 to i250
  %one = arith.constant 1 : i250
  %next = arith.addi %wide, %one : i250
  %back = arith.sitofp %next : i250 to f64
  %is_same = arith.cmpf oeq, %back, %large : f64
  vector.print %is_same : i1 // output: 1
  %overflow = arith.sitofp %wide : i250 to f32
  vector.print %overflow : f32 // output: -inf
  %unsigned = arith.uitofp %wide : i250 to f64
  vector.print %unsigned : f64 // output: 1.80925e+75
  %truncated = arith.fptosi %small : f32 to i250
  %narrow = arith.sitofp %truncated : i250 to f16
  vector.print %narrow : f16 // output: -2
  return
}
