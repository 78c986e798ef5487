// A team has the size that it asks for, even while the pool is busy, and each thread has its own stack buffers.
// test: MLIRC_THREADS=2 run
// output: 10
// output: 1
// output: 2
// output: 1
// output: 6
// output: 6
func.func private @omp_get_thread_num() -> i32
func.func private @omp_get_num_threads() -> i32
func.func private @omp_get_level() -> i32
func.func private @omp_set_num_threads(i32)

// Each thread adds the number, from 1, of its neighbour.
func.func private @ring(%size: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %cells = memref.alloca() : memref<8xi32>
  %total = llvm.alloca %c1 x i32 : (i32) -> !llvm.ptr
  llvm.store %c0, %total : i32, !llvm.ptr
  omp.parallel num_threads(%size : i32) proc_bind(close) {
    %own = memref.alloca() : memref<i32>
    %number = func.call @omp_get_thread_num() : () -> i32
    %count = func.call @omp_get_num_threads() : () -> i32
    %next = arith.addi %number, %c1 : i32
    %wrapped = arith.remsi %next, %count : i32
    memref.store %wrapped, %own[] : memref<i32>
    %here = arith.index_cast %number : i32 to index
    memref.store %next, %cells[%here] : memref<8xi32>
    omp.flush
    omp.barrier
    %neighbour = memref.load %own[] : memref<i32>
    %there = arith.index_cast %neighbour : i32 to index
    %seen = memref.load %cells[%there] : memref<8xi32>
    omp.atomic.update %total : !llvm.ptr {
    ^bb0(%old: i32):
      %new = arith.addi %old, %seen : i32
      omp.yield(%new : i32)
    }
    omp.terminator
  }
  %result = llvm.load %total : !llvm.ptr -> i32
  return %result : i32
}

func.func @main() {
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %no = arith.constant false
  %four = func.call @ring(%c4) : (i32) -> i32
  vector.print %four : i32
  func.call @omp_set_num_threads(%c3) : (i32) -> ()
  omp.parallel {
    omp.masked filter(%c2 : i32) {
      %nested = func.call @ring(%c4) : (i32) -> i32
      vector.print %nested : i32
      omp.parallel {
        %level = func.call @omp_get_level() : () -> i32
        vector.print %level : i32
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  omp.parallel if(%no) {
    %count = func.call @omp_get_num_threads() : () -> i32
    vector.print %count : i32
    omp.terminator
  }
  %token, %later = async.execute -> !async.value<i32> {
    %x = func.call @ring(%c3) : (i32) -> i32
    async.yield %x : i32
  }
  %now = func.call @ring(%c3) : (i32) -> i32
  %then = async.await %later : !async.value<i32>
  vector.print %now : i32
  vector.print %then : i32
  return
}
