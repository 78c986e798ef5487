// A `simd` reduction may be regrouped, and nothing else in its loop may.
// test: opt --passes lower-openmp
// CHECK: llvm.fmul
// CHECK-NOT: reassoc
// CHECK: llvm.fadd {{.*}}<reassoc, contract>
omp.declare_reduction @sum : f32 init {
^bb0(%mold: f32):
  %zero = arith.constant 0.0 : f32
  omp.yield(%zero : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  %c = arith.addf %a, %b : f32
  omp.yield(%c : f32)
}

llvm.func @sum_of_squares(%numbers: !llvm.ptr, %n: i64, %total: !llvm.ptr) {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  omp.simd reduction(@sum %total -> %part : !llvm.ptr) {
    omp.loop_nest (%i) : i64 = (%c0) to (%n) step (%c1) {
      %address = llvm.getelementptr %numbers[%i] : (!llvm.ptr, i64) -> !llvm.ptr, f32
      %x = llvm.load %address : !llvm.ptr -> f32
      %old = llvm.load %part : !llvm.ptr -> f32
      %square = llvm.fmul %x, %x : f32
      %new = llvm.fadd %old, %square {fastmathFlags = #llvm.fastmath<contract>} : f32
      llvm.store %new, %part : f32, !llvm.ptr
      omp.yield
    }
  }
  llvm.return
}
