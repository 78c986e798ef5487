// Only a stack can hold what this recipe allocates, so the tasks run at once.
// test: run
// output: 4950
omp.private {type = firstprivate} @p : i32 init {
^bb0(%o: !llvm.ptr, %n: !llvm.ptr):
  %one = llvm.mlir.constant(1 : i32) : i32
  %old = llvm.load %o : !llvm.ptr -> i32
  %count = llvm.add %old, %one : i32
  %a = llvm.alloca %count x i32 : (i32) -> !llvm.ptr
  omp.yield(%a : !llvm.ptr)
} copy {
^bb0(%o: !llvm.ptr, %n: !llvm.ptr):
  %v = llvm.load %o : !llvm.ptr -> i32
  llvm.store %v, %n : i32, !llvm.ptr
  omp.yield(%n : !llvm.ptr)
}
llvm.func @printI64(i64)
llvm.func @printNewline()
llvm.func @main() {
  %one = llvm.mlir.constant(1 : i32) : i32
  %two = llvm.mlir.constant(2 : i32) : i32
  %z = llvm.mlir.constant(0 : i32) : i32
  %n = llvm.mlir.constant(100 : i32) : i32
  %sum = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %x = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %z, %sum : i32, !llvm.ptr
  omp.parallel num_threads(%two : i32) {
    omp.single {
      llvm.br ^h(%z : i32)
    ^h(%i: i32):
      %c = llvm.icmp "slt" %i, %n : i32
      llvm.cond_br %c, ^b, ^e
    ^b:
      llvm.store %i, %x : i32, !llvm.ptr
      omp.task private(@p %x -> %own : !llvm.ptr) {
        %v = llvm.load %own : !llvm.ptr -> i32
        %old = llvm.atomicrmw add %sum, %v monotonic : !llvm.ptr, i32
        omp.terminator
      }
      %j = llvm.add %i, %one : i32
      llvm.br ^h(%j : i32)
    ^e:
      omp.terminator
    }
    omp.terminator
  }
  %r = llvm.load %sum : !llvm.ptr -> i32
  %w = llvm.sext %r : i32 to i64
  llvm.call @printI64(%w) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  llvm.return
}
