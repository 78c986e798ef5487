// A private function that shares its name with the routine that LLVM calls for an intrinsic.
// test: run --entry entry --input 2.6
// output: 14
// output: 3
llvm.func internal @lround(%x: f64) -> i64 attributes {no_inline} {
  %seven = llvm.mlir.constant(7 : i64) : i64
  %whole = llvm.fptosi %x : f64 to i64
  %product = llvm.mul %whole, %seven : i64
  llvm.return %product : i64
}
func.func @entry(%x: f64) {
  %own = llvm.call @lround(%x) : (f64) -> i64
  %rounded = llvm.intr.lround(%x) : (f64) -> i64
  vector.print %own : i64
  vector.print %rounded : i64
  return
}
