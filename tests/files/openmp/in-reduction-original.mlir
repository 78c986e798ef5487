// The tasks of several threads may name the shared variable of a reduction, as those of a called routine do.
// test: OMP_NUM_THREADS=4 run
// test: OMP_NUM_THREADS=4 run -O0
// output: 400004
omp.declare_reduction @sum : i32 init {
^bb0(%mold: i32):
  %zero = llvm.mlir.constant(0 : i32) : i32
  omp.yield(%zero : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  %c = llvm.add %a, %b : i32
  omp.yield(%c : i32)
}

func.func private @count(%to: !llvm.ptr) {
  %one = arith.constant 1 : i32
  %old = llvm.load %to : !llvm.ptr -> i32
  %new = arith.addi %old, %one : i32
  llvm.store %new, %to : i32, !llvm.ptr
  return
}

func.func @main() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %tasks = arith.constant 100000 : i32
  %total = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %zero, %total : i32, !llvm.ptr
  omp.parallel reduction(mod: task, @sum %total -> %own : !llvm.ptr) {
    func.call @count(%own) : (!llvm.ptr) -> ()
    scf.for %i = %zero to %tasks step %one : i32 {
      omp.task in_reduction(@sum %total -> %part : !llvm.ptr) {
        func.call @count(%part) : (!llvm.ptr) -> ()
        omp.terminator
      }
    }
    omp.terminator
  }
  %result = llvm.load %total : !llvm.ptr -> i32
  vector.print %result : i32
  return
}
