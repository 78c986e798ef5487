// No update is lost, by instruction, by exchange or under the lock, and a capture gives the value from its own side.
// test: OMP_NUM_THREADS=3 run
// output: 1000
// output: 1000
// output: 1000
// output: 1001
// output: 1
func.func @main() {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c1000 = arith.constant 1000 : i32
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1.0 : f64
  %wide_zero = arith.constant 0 : i128
  %wide_one = arith.constant 1 : i128
  %float = llvm.alloca %c1 x f64 : (i32) -> !llvm.ptr
  %wide = llvm.alloca %c1 x i128 : (i32) -> !llvm.ptr
  %seen = llvm.alloca %c1 x f64 : (i32) -> !llvm.ptr
  omp.atomic.write %float = %zero memory_order(seq_cst) : !llvm.ptr, f64
  omp.atomic.write %wide = %wide_zero : !llvm.ptr, i128
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : i32 = (%c0) to (%c1000) step (%c1) {
        omp.atomic.update %float : !llvm.ptr {
        ^bb0(%old: f64):
          %new = arith.addf %old, %one : f64
          omp.yield(%new : f64)
        }
        omp.atomic.update hint(contended) %wide : !llvm.ptr {
        ^bb0(%old: i128):
          %new = arith.addi %old, %wide_one : i128
          omp.yield(%new : i128)
        }
        omp.yield
      }
    }
    omp.terminator
  }
  %count = llvm.load %wide : !llvm.ptr -> i128
  %narrow = arith.trunci %count : i128 to i32
  vector.print %narrow : i32
  omp.atomic.read %seen = %float : !llvm.ptr, !llvm.ptr, f64
  func.call @show(%seen) : (!llvm.ptr) -> ()
  omp.atomic.capture {
    omp.atomic.read %seen = %float : !llvm.ptr, !llvm.ptr, f64
    omp.atomic.update %float : !llvm.ptr {
    ^bb0(%old: f64):
      %new = arith.addf %old, %one : f64
      omp.yield(%new : f64)
    }
  }
  func.call @show(%seen) : (!llvm.ptr) -> ()
  omp.atomic.capture {
    omp.atomic.read %seen = %float : !llvm.ptr, !llvm.ptr, f64
    omp.atomic.write %float = %zero : !llvm.ptr, f64
  }
  func.call @show(%seen) : (!llvm.ptr) -> ()
  omp.atomic.capture {
    omp.atomic.update %float : !llvm.ptr {
    ^bb0(%old: f64):
      %new = arith.addf %old, %one : f64
      omp.yield(%new : f64)
    }
    omp.atomic.read %seen = %float : !llvm.ptr, !llvm.ptr, f64
  }
  func.call @show(%seen) : (!llvm.ptr) -> ()
  return
}

func.func private @show(%address: !llvm.ptr) {
  %x = llvm.load %address : !llvm.ptr -> f64
  vector.print %x : f64
  return
}
