// Each task gives back the stack that its private copy took.
// test: run --input 1000
// output: 10000000
omp.private {type = firstprivate} @p : i32 init {
^bb0(%o: !llvm.ptr, %n: !llvm.ptr):
  %count = llvm.load %o : !llvm.ptr -> i32
  %a = llvm.alloca %count x i32 : (i32) -> !llvm.ptr
  omp.yield(%a : !llvm.ptr)
} copy {
^bb0(%o: !llvm.ptr, %n: !llvm.ptr):
  %v = llvm.load %o : !llvm.ptr -> i32
  llvm.store volatile %v, %n : i32, !llvm.ptr
  omp.yield(%n : !llvm.ptr)
}
llvm.func @printI64(i64)
llvm.func @printNewline()
llvm.func @main(%k: i32) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %two = llvm.mlir.constant(2 : i32) : i32
  %z = llvm.mlir.constant(0 : i32) : i32
  %n = llvm.mlir.constant(10000 : i32) : i32
  %sum = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %x = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %z, %sum : i32, !llvm.ptr
  llvm.store %k, %x : i32, !llvm.ptr
  omp.parallel num_threads(%two : i32) {
    omp.single {
      omp.taskloop grainsize(%one : i32) private(@p %x -> %own : !llvm.ptr) {
        omp.loop_nest (%i) : i32 = (%z) to (%n) step (%one) {
          %v = llvm.load volatile %own : !llvm.ptr -> i32
          %old = llvm.atomicrmw add %sum, %v monotonic : !llvm.ptr, i32
          omp.yield
        }
      }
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
