// Thread 1 fills 24 MiB of its stack.
// test: OMP_STACKSIZE=32M run -O0
// test: OMP_STACKSIZE=32768 run -O0
// test: OMP_STACKSIZE=33554432b run -O0
// output: 7
func.func private @fill_stack() {
  %bytes = llvm.mlir.constant(25165824 : i32) : i32
  %seven = llvm.mlir.constant(7 : i8) : i8
  %room = llvm.alloca %bytes x i8 : (i32) -> !llvm.ptr
  "llvm.intr.memset"(%room, %seven, %bytes) <{isVolatile = true}> : (!llvm.ptr, i8, i32) -> ()
  %first = llvm.load volatile %room : !llvm.ptr -> i8
  vector.print %first : i8
  return
}

func.func @main() {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  omp.parallel num_threads(%two : i32) {
    omp.masked filter(%one : i32) {
      func.call @fill_stack() : () -> ()
      omp.terminator
    }
    omp.terminator
  }
  return
}
