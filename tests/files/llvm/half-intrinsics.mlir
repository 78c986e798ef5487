// An intrinsic sees the class of an f16, and an ordered sum rounds at each step.
// test: run
// output: 1
// output: 2048
func.func @main() {
  %tiny = llvm.mlir.constant(0x0001 : f16) : f16
  %subnormal = "llvm.intr.is.fpclass"(%tiny) <{bit = 128 : i32}> : (f16) -> i1
  vector.print %subnormal : i1
  %terms = arith.constant dense<[2048.0, 1.0, 1.0, 0.0]> : vector<4xf16>
  %zero = arith.constant 0.0 : f16
  %sum = "llvm.intr.vector.reduce.fadd"(%zero, %terms) <{fastmathFlags = #llvm.fastmath<none>}> : (f16, vector<4xf16>) -> f16
  %wide = arith.extf %sum : f16 to f32
  vector.print %wide : f32
  return
}
