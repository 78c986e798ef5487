// test: run
// A constructor, a global made by a region, fields, atomics and a switch.
!pair = !llvm.struct<(i8, array<2 x i64>)>

llvm.mlir.global internal @counter(5 : i32) : i32
llvm.mlir.global internal @pair() : !pair {
  %zero = llvm.mlir.zero : !pair
  %nine = llvm.mlir.constant(9 : i64) : i64
  %pair = llvm.insertvalue %nine, %zero[1, 1] : !pair
  llvm.return %pair : !pair
}
llvm.mlir.global_ctors ctors = [@bump], priorities = [100 : i32], data = [#llvm.zero]

llvm.func internal @bump() {
  %counter = llvm.mlir.addressof @counter : !llvm.ptr
  %two = llvm.mlir.constant(2 : i32) : i32
  %old = llvm.atomicrmw add %counter, %two seq_cst : !llvm.ptr, i32
  llvm.return
}

llvm.func @pick(%x: i32) -> i32 {
  %double = llvm.add %x, %x overflow<nsw> : i32
  llvm.switch %x : i32, ^done(%x : i32) [1: ^done(%x : i32), 7: ^done(%double : i32)]
^done(%result: i32):
  llvm.return %result : i32
}

func.func @main() {
  %counter = llvm.mlir.addressof @counter : !llvm.ptr
  %seven = llvm.load %counter atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  %pick = llvm.mlir.addressof @pick : !llvm.ptr
  %picked = llvm.call %pick(%seven) : !llvm.ptr, (i32) -> i32
  vector.print %picked : i32 // output: 14

  %exchange = llvm.cmpxchg %counter, %picked, %seven acq_rel monotonic : !llvm.ptr, i32
  %was_replaced = llvm.extractvalue %exchange[1] : !llvm.struct<(i32, i1)>
  vector.print %was_replaced : i1 // output: 0

  %pair = llvm.mlir.addressof @pair : !llvm.ptr
  %one = arith.constant 1 : i64
  %size = arith.constant 24 : i64
  %copy = llvm.alloca %one x !pair : (i64) -> !llvm.ptr
  "llvm.intr.memcpy"(%copy, %pair, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %field = llvm.getelementptr inbounds %copy[0, 1, %one] : (!llvm.ptr, i64) -> !llvm.ptr, !pair
  %nine = llvm.load %field : !llvm.ptr -> i64
  vector.print %nine : i64 // output: 9
  return
}
