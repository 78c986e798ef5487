// Every schedule runs each iteration once, upwards and downwards, with any number of threads.
// test: OMP_NUM_THREADS=1 run -O2
// test: OMP_NUM_THREADS=3 OMP_SCHEDULE=guided,2 run
// output: 5050
// output: 1717
// output: 4950
// output: 0
// output: 2565
// output: 254
// output: 123456789
omp.declare_reduction @sum : i32 init {
^bb0(%mold: i32):
  %zero = llvm.mlir.constant(0 : i32) : i32
  omp.yield(%zero : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  %c = llvm.add %a, %b : i32
  omp.yield(%c : i32)
}

func.func private @add(%to: !llvm.ptr, %x: i32) {
  %old = llvm.load %to : !llvm.ptr -> i32
  %new = arith.addi %old, %x : i32
  llvm.store %new, %to : i32, !llvm.ptr
  return
}

func.func private @report(%total: !llvm.ptr) {
  omp.single {
    %zero = arith.constant 0 : i32
    %x = llvm.load %total : !llvm.ptr -> i32
    vector.print %x : i32
    llvm.store %zero, %total : i32, !llvm.ptr
    omp.terminator
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c9 = arith.constant 9 : i32
  %c10 = arith.constant 10 : i32
  %c100 = arith.constant 100 : i32
  %down = arith.constant -3 : i32
  %least = arith.constant -128 : i8
  %most = arith.constant 126 : i8
  %byte = arith.constant 1 : i8
  %total = llvm.alloca %c1 x i32 : (i32) -> !llvm.ptr
  llvm.store %c0, %total : i32, !llvm.ptr
  omp.parallel {
    omp.wsloop reduction(@sum %total -> %part : !llvm.ptr) {
      omp.loop_nest (%i) : i32 = (%c1) to (%c100) inclusive step (%c1) {
        func.call @add(%part, %i) : (!llvm.ptr, i32) -> ()
        omp.yield
      }
    }
    func.call @report(%total) : (!llvm.ptr) -> ()
    omp.wsloop nowait schedule(dynamic = %c3 : i32, monotonic) reduction(@sum %total -> %part : !llvm.ptr) {
      omp.loop_nest (%i) : i32 = (%c100) to (%c1) inclusive step (%down) {
        func.call @add(%part, %i) : (!llvm.ptr, i32) -> ()
        omp.yield
      }
    }
    omp.barrier
    func.call @report(%total) : (!llvm.ptr) -> ()
    omp.wsloop schedule(runtime) reduction(@sum %total -> %part : !llvm.ptr) {
      omp.simd simdlen(4) reduction(@sum %part -> %lane : !llvm.ptr) {
        omp.loop_nest (%i) : i32 = (%c0) to (%c100) step (%c1) {
          func.call @add(%lane, %i) : (!llvm.ptr, i32) -> ()
          omp.yield
        }
      } {omp.composite}
    } {omp.composite}
    func.call @report(%total) : (!llvm.ptr) -> ()
    omp.wsloop schedule(guided) reduction(@sum %total -> %part : !llvm.ptr) {
      omp.loop_nest (%i, %j) : i32 = (%c0, %c3) to (%c10, %c3) step (%c1, %c1) collapse(2) {
        func.call @add(%part, %c1) : (!llvm.ptr, i32) -> ()
        omp.yield
      }
    }
    func.call @report(%total) : (!llvm.ptr) -> ()
    // The sum of i * j + k: 45 * 18 * 3 + 10 * 3 * 3, and 45 more.
    omp.wsloop schedule(static = %c3 : i32) reduction(@sum %total -> %part : !llvm.ptr) {
      omp.loop_nest (%i, %j, %k) : i32 = (%c0, %c9, %c0) to (%c10, %c0, %c3) step (%c1, %down, %c1) collapse(2) {
        %product = arith.muli %i, %j : i32
        %term = arith.addi %product, %k : i32
        func.call @add(%part, %term) : (!llvm.ptr, i32) -> ()
        omp.yield
      }
    }
    omp.taskwait
    omp.master {
      omp.taskloop grainsize(strict, %c3 : i32) reduction(@sum %total -> %part : !llvm.ptr) {
        omp.loop_nest (%i) : i32 = (%c0) to (%c10) step (%c1) {
          func.call @add(%part, %i) : (!llvm.ptr, i32) -> ()
          omp.yield
        }
      }
      omp.terminator
    }
    omp.barrier
    func.call @report(%total) : (!llvm.ptr) -> ()
    omp.wsloop reduction(@sum %total -> %part : !llvm.ptr) {
      omp.loop_nest (%i) : i8 = (%least) to (%most) step (%byte) {
        func.call @add(%part, %c1) : (!llvm.ptr, i32) -> ()
        omp.yield
      }
    }
    func.call @report(%total) : (!llvm.ptr) -> ()
    omp.wsloop ordered(0) schedule(dynamic) {
      omp.loop_nest (%i) : i32 = (%c1) to (%c10) step (%c1) {
        omp.ordered.region {
          %old = llvm.load %total : !llvm.ptr -> i32
          %shifted = arith.muli %old, %c10 : i32
          %new = arith.addi %shifted, %i : i32
          llvm.store %new, %total : i32, !llvm.ptr
          omp.terminator
        }
        omp.yield
      }
    }
    func.call @report(%total) : (!llvm.ptr) -> ()
    omp.terminator
  }
  return
}
