// Each task has the stack buffer of its own trip.
// test: run
// test: run -O0
// output: ( 0, 1, 2, 3, 4, 5, 6, 7 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %two = arith.constant 2 : i32
  %out = memref.alloc() : memref<8xindex>
  omp.parallel num_threads(%two : i32) {
    omp.single {
      scf.for %i = %c0 to %c8 step %c1 {
        %a = memref.alloca() : memref<index>
        memref.store %i, %a[] : memref<index>
        omp.task {
          %v = memref.load %a[] : memref<index>
          memref.store %v, %out[%i] : memref<8xindex>
          omp.terminator
        }
      }
      omp.taskwait
      omp.terminator
    }
    omp.terminator
  }
  %r = vector.load %out[%c0] : memref<8xindex>, vector<8xindex>
  vector.print %r : vector<8xindex>
  memref.dealloc %out : memref<8xindex>
  return
}
