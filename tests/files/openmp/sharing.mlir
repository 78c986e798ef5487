// Private copies, reductions by reference, sections, tasks and linear variables.
// test: OMP_NUM_THREADS=3 run
// output: 24
// output: 7
// output: 34
// output: 55
// output: 70
// output: 25
// output: 7
omp.critical.declare @lock hint(contended)
llvm.mlir.global internal @counter(7 : i32) : i32

omp.private {type = firstprivate} @copied : i32 copy {
^bb0(%from: !llvm.ptr, %to: !llvm.ptr):
  %x = llvm.load %from : !llvm.ptr -> i32
  llvm.store %x, %to : i32, !llvm.ptr
  omp.yield(%to : !llvm.ptr)
}

omp.private {type = private} @on_heap : i32 init {
^bb0(%mold: !llvm.ptr, %slot: !llvm.ptr):
  %bytes = llvm.mlir.constant(4 : i64) : i64
  llvm.br ^allocate
^allocate:
  %room = llvm.call @malloc(%bytes) : (i64) -> !llvm.ptr
  omp.yield(%room : !llvm.ptr)
} dealloc {
^bb0(%room: !llvm.ptr):
  llvm.call @free(%room) : (!llvm.ptr) -> ()
  omp.yield
}

omp.declare_reduction @sum : !llvm.ptr alloc {
  %one = llvm.mlir.constant(1 : i32) : i32
  %room = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  omp.yield(%room : !llvm.ptr)
} init {
^bb0(%mold: !llvm.ptr, %room: !llvm.ptr):
  %zero = llvm.mlir.constant(0 : i32) : i32
  llvm.store %zero, %room : i32, !llvm.ptr
  omp.yield(%room : !llvm.ptr)
} combiner {
^bb0(%total: !llvm.ptr, %part: !llvm.ptr):
  llvm.call @add(%total, %part) : (!llvm.ptr, !llvm.ptr) -> ()
  omp.yield(%total : !llvm.ptr)
}

llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)

llvm.func internal @add(%to: !llvm.ptr, %from: !llvm.ptr) {
  %a = llvm.load %to : !llvm.ptr -> i32
  %b = llvm.load %from : !llvm.ptr -> i32
  %c = llvm.add %a, %b : i32
  llvm.store %c, %to : i32, !llvm.ptr
  llvm.return
}

llvm.func internal @assign(%to: !llvm.ptr, %from: !llvm.ptr) {
  %x = llvm.load %from : !llvm.ptr -> i32
  llvm.store %x, %to : i32, !llvm.ptr
  llvm.return
}

func.func private @show(%address: !llvm.ptr) {
  %x = llvm.load %address : !llvm.ptr -> i32
  vector.print %x : i32
  return
}

func.func @main() {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c5 = arith.constant 5 : i32
  %c7 = arith.constant 7 : i32
  %c10 = arith.constant 10 : i32
  %x = llvm.alloca %c1 x i32 : (i32) -> !llvm.ptr
  %total = llvm.alloca %c1 x i32 : (i32) -> !llvm.ptr
  llvm.store %c7, %x : i32, !llvm.ptr
  llvm.store %c0, %total : i32, !llvm.ptr
  omp.parallel private(@copied %x -> %own, @on_heap %x -> %scratch : !llvm.ptr, !llvm.ptr) reduction(byref @sum %total -> %part : !llvm.ptr) {
    llvm.store %c1, %scratch : i32, !llvm.ptr
    llvm.call @add(%own, %scratch) : (!llvm.ptr, !llvm.ptr) -> ()
    llvm.call @add(%part, %own) : (!llvm.ptr, !llvm.ptr) -> ()
    omp.terminator
  }
  func.call @show(%total) : (!llvm.ptr) -> ()
  func.call @show(%x) : (!llvm.ptr) -> ()

  omp.parallel {
    omp.sections reduction(byref @sum %total -> %part : !llvm.ptr) {
      omp.section {
      ^bb0(%first: !llvm.ptr):
        llvm.call @add(%first, %x) : (!llvm.ptr, !llvm.ptr) -> ()
        omp.terminator
      }
      omp.section {
      ^bb0(%second: !llvm.ptr):
        %old = llvm.load %second : !llvm.ptr -> i32
        %c3 = arith.constant 3 : i32
        %new = arith.addi %old, %c3 : i32
        llvm.store %new, %second : i32, !llvm.ptr
        omp.terminator
      }
      omp.terminator
    }
    omp.terminator
  }
  func.call @show(%total) : (!llvm.ptr) -> ()

  omp.parallel {
    %global = llvm.mlir.addressof @counter : !llvm.ptr
    %own = omp.threadprivate %global : !llvm.ptr -> !llvm.ptr
    omp.critical(@lock) {
      llvm.call @add(%total, %own) : (!llvm.ptr, !llvm.ptr) -> ()
      llvm.store %c0, %own : i32, !llvm.ptr
      omp.terminator
    }
    omp.terminator
  }
  func.call @show(%total) : (!llvm.ptr) -> ()

  omp.parallel {
    %own = llvm.alloca %c1 x i32 : (i32) -> !llvm.ptr
    omp.single copyprivate(%own -> @assign : !llvm.ptr) {
      omp.taskgroup {
        omp.task depend(taskdependout -> %own : !llvm.ptr) private(@copied %x -> %y : !llvm.ptr) {
          llvm.store %c5, %y : i32, !llvm.ptr
          llvm.call @assign(%own, %y) : (!llvm.ptr, !llvm.ptr) -> ()
          omp.taskyield
          omp.terminator
        }
        omp.terminator
      }
      omp.terminator
    }
    omp.critical {
      llvm.call @add(%total, %own) : (!llvm.ptr, !llvm.ptr) -> ()
      omp.terminator
    }
    omp.terminator
  }
  func.call @show(%total) : (!llvm.ptr) -> ()

  omp.parallel {
    omp.wsloop linear(%x = %c2 : !llvm.ptr) {
      omp.loop_nest (%i) : i32 = (%c0) to (%c10) step (%c1) {
        omp.yield
      }
    } {linear_var_types = [i32]}
    omp.terminator
  }
  func.call @show(%x) : (!llvm.ptr) -> ()
  omp.single {
    vector.print %c7 : i32
    omp.terminator
  }
  return
}
