// test: run
// Each function is the program's own, whatever the C library means by its name.
func.func @ffs(%a: i32) -> i32 {
  %sum = arith.addi %a, %a : i32
  return %sum : i32
}
func.func private @remainder(%a: f64, %b: f64) -> f64 attributes {no_inline} {
  %product = arith.mulf %a, %b : f64
  return %product : f64
}
func.func @main() {
  %seven = arith.constant 7 : i32
  %twice = call @ffs(%seven) : (i32) -> i32
  // output: 14
  vector.print %twice : i32
  %three = arith.constant 3.0 : f64
  %square = call @remainder(%three, %three) : (f64, f64) -> f64
  // output: 9
  vector.print %square : f64
  return
}
