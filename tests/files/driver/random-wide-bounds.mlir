// test: run
// The runner's rtrand gives upstream's numbers, for bounds of 32 bits and more too.
func.func private @rtsrand(i64) -> !llvm.ptr
func.func private @rtrand(!llvm.ptr, i64) -> i64
func.func private @rtdrand(!llvm.ptr)
func.func @main() {
  %seed = arith.constant 7 : i64
  %small = arith.constant 1000 : i64
  %word = arith.constant 4294967295 : i64
  %wide = arith.constant 1000000000000 : i64
  %generator = call @rtsrand(%seed) : (i64) -> !llvm.ptr
  %a = call @rtrand(%generator, %small) : (!llvm.ptr, i64) -> i64
  vector.print %a : i64
  %b = call @rtrand(%generator, %word) : (!llvm.ptr, i64) -> i64
  vector.print %b : i64
  %c = call @rtrand(%generator, %wide) : (!llvm.ptr, i64) -> i64
  vector.print %c : i64
  call @rtdrand(%generator) : (!llvm.ptr) -> ()
  return
}
// output: 76
// output: 976413892
// output: 778759055862
