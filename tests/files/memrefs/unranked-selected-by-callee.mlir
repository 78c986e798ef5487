// An unranked memref that a callee's loop selects and stores outlives that callee.
// test: run
// test: run -O0
// output: 2
// output: 5
func.func private @put(%a: memref<*xf32>, %b: memref<*xf32>, %to: memref<?xmemref<*xf32>>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %to, %c0 : memref<?xmemref<*xf32>>
  scf.for %i = %c0 to %n step %c1 {
    %c = arith.cmpi eq, %i, %c0 : index
    %u = arith.select %c, %a, %b : memref<*xf32>
    memref.store %u, %to[%i] : memref<?xmemref<*xf32>>
  }
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloc() : memref<5xf32>
  %u = memref.cast %m : memref<5xf32> to memref<*xf32>
  %m2 = memref.alloc() : memref<6xf32>
  %u2 = memref.cast %m2 : memref<6xf32> to memref<*xf32>
  %b = memref.alloc(%c2) : memref<?xmemref<*xf32>>
  call @put(%u, %u2, %b) : (memref<*xf32>, memref<*xf32>, memref<?xmemref<*xf32>>) -> ()
  vector.print %c2 : index
  %v = memref.load %b[%c0] : memref<?xmemref<*xf32>>
  %d = memref.dim %v, %c0 : memref<*xf32>
  vector.print %d : index
  return
}
