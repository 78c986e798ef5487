// An attribute that is narrower than its constant keeps its sign, unless it is unsigned or has one bit.
// test: run
// output: 1
// output: 1
// output: -56
// output: 200
llvm.mlir.global internal @flag(true) : i32

func.func @main() {
  %true = llvm.mlir.constant(true) : i32
  vector.print %true : i32
  %address = llvm.mlir.addressof @flag : !llvm.ptr
  %flag = llvm.load %address : !llvm.ptr -> i32
  vector.print %flag : i32
  %signless = llvm.mlir.constant(200 : i8) : i32
  vector.print %signless : i32
  %unsigned = llvm.mlir.constant(200 : ui8) : i32
  vector.print %unsigned : i32
  return
}
