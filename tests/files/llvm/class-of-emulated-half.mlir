// The least half is subnormal, though it is normal as a float.
// test: run --input 1
// output: 1
// output: 0
// output: 1
func.func @main(%bits: i16) {
  %least = llvm.bitcast %bits : i16 to f16
  %negative = llvm.fneg %least : f16
  %is_subnormal = "llvm.intr.is.fpclass"(%least) {bit = 128 : i32} : (f16) -> i1
  %is_normal = "llvm.intr.is.fpclass"(%least) {bit = 256 : i32} : (f16) -> i1
  %is_negative_subnormal = "llvm.intr.is.fpclass"(%negative) {bit = 16 : i32} : (f16) -> i1
  vector.print %is_subnormal : i1
  vector.print %is_normal : i1
  vector.print %is_negative_subnormal : i1
  return
}
