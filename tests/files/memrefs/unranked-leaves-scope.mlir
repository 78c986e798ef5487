// An unranked memref that a loop carries outlives the scope around the loop.
// test: run
// test: run -O0
// output: 3
// output: 6
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloc() : memref<5xf32>
  %u = memref.cast %m : memref<5xf32> to memref<*xf32>
  %m2 = memref.alloc() : memref<6xf32>
  %u2 = memref.cast %m2 : memref<6xf32> to memref<*xf32>
  %r = call @f(%u, %u2, %c3) : (memref<*xf32>, memref<*xf32>, index) -> index
  vector.print %r : index
  return
}
func.func @f(%u: memref<*xf32>, %u2: memref<*xf32>, %n: index) -> index attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = memref.alloca_scope -> memref<*xf32> {
    %s:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %u, %b = %u2) -> (memref<*xf32>, memref<*xf32>) {
      scf.yield %b, %a : memref<*xf32>, memref<*xf32>
    }
    memref.alloca_scope.return %s#0 : memref<*xf32>
  }
  vector.print %n : index
  %d = memref.dim %r, %c0 : memref<*xf32>
  return %d : index
}
