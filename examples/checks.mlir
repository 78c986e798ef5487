// test: run --checks
// The loop runs once too often. With --checks, the program says so and stops.
// stderr: checks.mlir:13:5: error: 'memref.store' is out of bounds: index 4 in dimension 0, whose size is 4
// exit: 1
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %squares = memref.alloca() : memref<4xindex>
  scf.for %i = %c0 to %c5 step %c1 {
    %square = arith.muli %i, %i : index
    // The fifth store has no place to go.
    memref.store %square, %squares[%i] : memref<4xindex>
  }
  return
}
