// What a task sets ends with the task.
// test: run
// output: 2
llvm.func @omp_set_num_threads(i32)
llvm.func @omp_get_max_threads() -> i32
func.func @main() {
  %two = arith.constant 2 : i32
  %seven = arith.constant 7 : i32
  llvm.call @omp_set_num_threads(%two) : (i32) -> ()
  omp.task {
    llvm.call @omp_set_num_threads(%seven) : (i32) -> ()
    omp.terminator
  }
  omp.taskwait
  %n = llvm.call @omp_get_max_threads() : () -> i32
  vector.print %n : i32
  return
}
