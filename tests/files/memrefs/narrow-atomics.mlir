// Atomic updates of narrow floats compute with their values, not their bits.
// test: run
// output: -3
// output: -1
// output: 3
func.func @main() {
  %small = memref.alloca() : memref<f8E4M3FN>
  %start = arith.constant -1.5 : f8E4M3FN
  %two = arith.constant 2.0 : f8E4M3FN
  memref.store %start, %small[] : memref<f8E4M3FN>
  %first = memref.atomic_rmw mulf %two, %small[] : (f8E4M3FN, memref<f8E4M3FN>) -> f8E4M3FN
  %product = memref.atomic_rmw addf %two, %small[] : (f8E4M3FN, memref<f8E4M3FN>) -> f8E4M3FN
  %sum = memref.load %small[] : memref<f8E4M3FN>
  vector.print %product : f8E4M3FN
  vector.print %sum : f8E4M3FN
  %brain = memref.alloca() : memref<bf16>
  %term = arith.constant 1.5 : bf16
  memref.store %term, %brain[] : memref<bf16>
  %old = memref.atomic_rmw addf %term, %brain[] : (bf16, memref<bf16>) -> bf16
  %total = memref.load %brain[] : memref<bf16>
  vector.print %total : bf16
  return
}
