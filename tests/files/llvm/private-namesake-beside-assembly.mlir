// LLVM calls a routine of this name for the power, and the assembly does not name it.
// test: run --entry go --input 3 --input 3
// output: 6.000000
// output: 27.000000
module attributes {llvm.module_asm = [".ident \22example\22"]} {
func.func private @__powidf2(%x: f64, %n: i32) -> f64 attributes {no_inline} {
  %r = arith.addf %x, %x : f64
  return %r : f64
}
func.func @go(%x: f64, %n: i32) -> (f64, f64) {
  %own = call @__powidf2(%x, %n) : (f64, i32) -> f64
  %power = llvm.intr.powi(%x, %n) : (f64, i32) -> f64
  return %own, %power : f64, f64
}
}
