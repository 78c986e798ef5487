// A task that must run at once, for the sake of its private copy, still has its clauses.
// test: run
// output: 1
// output: 2
omp.private {type = firstprivate} @p : i32 init {
^bb0(%o: !llvm.ptr, %n: !llvm.ptr):
  %one = llvm.mlir.constant(1 : i32) : i32
  %a = llvm.alloca %one x i32 {alignment = 16 : i64} : (i32) -> !llvm.ptr
  omp.yield(%a : !llvm.ptr)
} copy {
^bb0(%o: !llvm.ptr, %n: !llvm.ptr):
  %v = llvm.load %o : !llvm.ptr -> i32
  llvm.store %v, %n : i32, !llvm.ptr
  omp.yield(%n : !llvm.ptr)
}
llvm.func @printI64(i64)
llvm.func @printNewline()
llvm.func @omp_in_final() -> i32
llvm.func @usleep(i32) -> i32
llvm.func @show(%r: i32) {
  %w = llvm.sext %r : i32 to i64
  llvm.call @printI64(%w) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  llvm.return
}
llvm.func @main() {
  %one = llvm.mlir.constant(1 : i32) : i32
  %two = llvm.mlir.constant(2 : i32) : i32
  %t = llvm.mlir.constant(true) : i1
  %z = llvm.mlir.constant(0 : i32) : i32
  %us = llvm.mlir.constant(20000 : i32) : i32
  %y = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %x = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %z, %y : i32, !llvm.ptr
  llvm.store %z, %x : i32, !llvm.ptr
  omp.parallel num_threads(%two : i32) {
    omp.single {
      omp.task final(%t) private(@p %x -> %own : !llvm.ptr) {
        %f = llvm.call @omp_in_final() : () -> i32
        llvm.call @show(%f) : (i32) -> ()
        omp.task {
          %u = llvm.call @usleep(%us) : (i32) -> i32
          llvm.store %two, %y : i32, !llvm.ptr
          omp.terminator
        }
        %v = llvm.load %y : !llvm.ptr -> i32
        llvm.call @show(%v) : (i32) -> ()
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  llvm.return
}
