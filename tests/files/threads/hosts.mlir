// The pool serves several threads of the host at once, and a child process after `fork`.
// test: MLIRC_THREADS=3 run hosts.c
// output: 0 wrong in threads
// output: 0 wrong in the child
func.func private @drive()
func.func @count_up(%numbers: memref<?xi64>, %start: i64) {
  %c0 = arith.constant 0 : index
  %size = memref.dim %numbers, %c0 : memref<?xi64>
  scf.forall (%i) in (%size) {
    %distance = arith.index_cast %i : index to i64
    %number = arith.addi %start, %distance : i64
    memref.store %number, %numbers[%i] : memref<?xi64>
  }
  return
}
func.func @main() {
  call @drive() : () -> ()
  return
}
