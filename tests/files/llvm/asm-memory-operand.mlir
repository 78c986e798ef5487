// An indirect operand of inline assembly has its type in `operand_attrs`.
// test: run
// output: 7
func.func @main() {
  %one = llvm.mlir.constant(1 : i32) : i32
  %seven = llvm.mlir.constant(7 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %seven, %slot : i32, !llvm.ptr
  llvm.inline_asm has_side_effects operand_attrs = [{elementtype = i32}] "", "*m" %slot : (!llvm.ptr) -> ()
  %value = llvm.load %slot : !llvm.ptr -> i32
  vector.print %value : i32
  return
}
