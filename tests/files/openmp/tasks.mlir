// Tasks run on other threads, after those that they depend on, and have ended where they are waited for.
// test: OMP_NUM_THREADS=2 run
// test: MLIRC_THREADS=1 OMP_NUM_THREADS=5 run
// output: 610
// output: 1
// output: 1999000
// output: 1331334000
// output: 4950
// output: 9900
// output: 14850
// output: 14950
omp.private {type = firstprivate} @copied : i32 copy {
^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
  %x = llvm.load %from : !llvm.ptr -> i32
  llvm.store %x, %to : i32, !llvm.ptr
  omp.yield(%to : !llvm.ptr)
}

omp.declare_reduction @sum : i32 init {
^bb0(%mold: i32):
  %zero = llvm.mlir.constant(0 : i32) : i32
  omp.yield(%zero : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  %c = llvm.add %a, %b : i32
  omp.yield(%c : i32)
}

func.func private @show(%address: !llvm.ptr) {
  %x = llvm.load %address : !llvm.ptr -> i32
  vector.print %x : i32
  return
}

func.func private @add(%to: !llvm.ptr, %x: i32) {
  %old = llvm.load %to : !llvm.ptr -> i32
  %new = arith.addi %old, %x : i32
  llvm.store %new, %to : i32, !llvm.ptr
  return
}

func.func private @fibonacci(%n: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %c5 = arith.constant 5 : i32
  %is_known = arith.cmpi sle, %n, %c1 : i32
  %result = scf.if %is_known -> i32 {
    scf.yield %n : i32
  } else {
    %first = memref.alloca() : memref<i32>
    %m = arith.subi %n, %c1 : i32
    %is_small = arith.cmpi slt, %n, %c5 : i32
    omp.task final(%is_small) {
      %x = func.call @fibonacci(%m) : (i32) -> i32
      memref.store %x, %first[] : memref<i32>
      omp.terminator
    }
    %k = arith.subi %m, %c1 : i32
    %b = func.call @fibonacci(%k) : (i32) -> i32
    omp.taskwait
    %a = memref.load %first[] : memref<i32>
    %sum = arith.addi %a, %b : i32
    scf.yield %sum : i32
  }
  return %result : i32
}

func.func @main() {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c7 = arith.constant 7 : i32
  %c15 = arith.constant 15 : i32
  %c100 = arith.constant 100 : i32
  %c2000 = arith.constant 2000 : i32
  %flag = llvm.alloca %c1 x i32 : (i32) -> !llvm.ptr
  %seen = llvm.alloca %c1 x i32 : (i32) -> !llvm.ptr
  %counter = llvm.alloca %c1 x i32 : (i32) -> !llvm.ptr
  %chain = llvm.alloca %c1 x i32 : (i32) -> !llvm.ptr
  %readings = llvm.alloca %c1 x i32 : (i32) -> !llvm.ptr
  %total = llvm.alloca %c1 x i32 : (i32) -> !llvm.ptr
  llvm.store %c0, %flag : i32, !llvm.ptr
  llvm.store %c0, %chain : i32, !llvm.ptr
  llvm.store %c0, %readings : i32, !llvm.ptr
  llvm.store %c0, %total : i32, !llvm.ptr
  omp.parallel {
    omp.master {
      %x = func.call @fibonacci(%c15) : (i32) -> i32
      vector.print %x : i32

      // It waits for something that its creator does later.
      omp.task {
        scf.while : () -> () {
          omp.atomic.read %seen = %flag : !llvm.ptr, !llvm.ptr, i32
          %value = llvm.load %seen : !llvm.ptr -> i32
          %is_unset = arith.cmpi eq, %value, %c0 : i32
          scf.condition(%is_unset)
        } do {
          scf.yield
        }
        omp.terminator
      }
      omp.atomic.write %flag = %c1 : !llvm.ptr, i32
      omp.taskwait
      func.call @show(%seen) : (!llvm.ptr) -> ()

      scf.for %i = %c0 to %c2000 step %c1 : i32 {
        llvm.store %i, %counter : i32, !llvm.ptr
        omp.task depend(taskdependin -> %chain : !llvm.ptr) {
          %now = llvm.load %chain : !llvm.ptr -> i32
          omp.critical {
            func.call @add(%readings, %now) : (!llvm.ptr, i32) -> ()
            omp.terminator
          }
          omp.terminator
        }
        omp.task depend(taskdependin -> %chain : !llvm.ptr, taskdependout -> %chain : !llvm.ptr) private(@copied %counter -> %own : !llvm.ptr) {
          %step = llvm.load %own : !llvm.ptr -> i32
          func.call @add(%chain, %step) : (!llvm.ptr, i32) -> ()
          omp.terminator
        }
      }
      omp.terminator
    }
    omp.terminator
  }
  func.call @show(%chain) : (!llvm.ptr) -> ()
  func.call @show(%readings) : (!llvm.ptr) -> ()

  omp.parallel {
    omp.single {
      omp.taskloop reduction(@sum %total -> %part : !llvm.ptr) {
        omp.loop_nest (%i) : i32 = (%c0) to (%c100) step (%c1) {
          func.call @add(%part, %i) : (!llvm.ptr, i32) -> ()
          omp.yield
        }
      }
      func.call @show(%total) : (!llvm.ptr) -> ()
      omp.taskloop grainsize(strict, %c7 : i32) reduction(@sum %total -> %part : !llvm.ptr) {
        omp.loop_nest (%i) : i32 = (%c0) to (%c100) step (%c1) {
          func.call @add(%part, %i) : (!llvm.ptr, i32) -> ()
          omp.yield
        }
      }
      func.call @show(%total) : (!llvm.ptr) -> ()
      omp.taskloop num_tasks(%c2000 : i32) reduction(@sum %total -> %part : !llvm.ptr) {
        omp.loop_nest (%i) : i32 = (%c0) to (%c100) step (%c1) {
          func.call @add(%part, %i) : (!llvm.ptr, i32) -> ()
          omp.yield
        }
      }
      func.call @show(%total) : (!llvm.ptr) -> ()
      omp.taskgroup task_reduction(@sum %total -> %shared : !llvm.ptr) {
        scf.for %i = %c0 to %c100 step %c1 : i32 {
          omp.task in_reduction(@sum %shared -> %part : !llvm.ptr) {
            func.call @add(%part, %c1) : (!llvm.ptr, i32) -> ()
            omp.cancellation_point cancellation_construct_type(taskgroup)
            omp.cancel cancellation_construct_type(taskgroup)
            omp.terminator
          }
        }
        omp.terminator
      }
      func.call @show(%total) : (!llvm.ptr) -> ()
      omp.terminator
    }
    omp.terminator
  }
  return
}
