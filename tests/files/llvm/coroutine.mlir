// A generator of squares, which leaves each in its promise.
// test: run
// output: 9
// output: 16
// output: 25
llvm.func @aligned_alloc(i64, i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)

llvm.func internal @squares(%first: i32) -> !llvm.ptr {
  %one = llvm.mlir.constant(1 : i32) : i32
  %any = llvm.mlir.constant(0 : i32) : i32
  %no = llvm.mlir.constant(false) : i1
  %null = llvm.mlir.zero : !llvm.ptr
  %promise = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %id = llvm.intr.coro.id %any, %promise, %null, %null : (i32, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> !llvm.token
  %size = llvm.intr.coro.size : i64
  %alignment = llvm.intr.coro.align : i64
  %frame = llvm.call @aligned_alloc(%alignment, %size) : (i64, i64) -> !llvm.ptr
  %handle = llvm.intr.coro.begin %id, %frame : (!llvm.token, !llvm.ptr) -> !llvm.ptr
  llvm.br ^next(%first : i32)
^next(%n: i32):
  %square = llvm.mul %n, %n : i32
  llvm.store %square, %promise : i32, !llvm.ptr
  %more = llvm.add %n, %one : i32
  %saved = llvm.intr.coro.save %handle : (!llvm.ptr) -> !llvm.token
  %way = llvm.intr.coro.suspend %saved, %no : i8
  llvm.switch %way : i8, ^leave [0: ^next(%more : i32), 1: ^destroy]
^destroy:
  %memory = llvm.intr.coro.free %id, %handle : (!llvm.token, !llvm.ptr) -> !llvm.ptr
  llvm.call @free(%memory) : (!llvm.ptr) -> ()
  llvm.br ^leave
^leave:
  %nothing = llvm.mlir.none : !llvm.token
  %is_resumed = llvm.intr.coro.end %handle, %no, %nothing : (!llvm.ptr, i1, !llvm.token) -> i1
  llvm.return %handle : !llvm.ptr
}

func.func @main() {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %no = arith.constant false
  %handle = llvm.call @squares(%c3) : (i32) -> !llvm.ptr
  %promise = llvm.intr.coro.promise %handle, %c4, %no : (!llvm.ptr, i32, i1) -> !llvm.ptr
  scf.for %i = %c0 to %c3 step %c1 : i32 {
    %x = llvm.load %promise : !llvm.ptr -> i32
    vector.print %x : i32
    llvm.intr.coro.resume %handle : !llvm.ptr
  }
  llvm.call_intrinsic "llvm.coro.destroy"(%handle) : (!llvm.ptr) -> ()
  return
}
