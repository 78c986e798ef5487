// An error that nothing catches ends the program, though other threads wait at a barrier.
// test: OMP_NUM_THREADS=3 run
// exit: 1
// stderr: error.mlir:10:7: error: thread 1 gives up
func.func @main() {
  %one = arith.constant 1 : i32
  omp.parallel {
    omp.barrier
    omp.masked filter(%one : i32) {
      eh.raise %one, "thread {} gives up"(%one : i32)
      omp.terminator
    }
    omp.barrier
    omp.terminator
  }
  return
}
