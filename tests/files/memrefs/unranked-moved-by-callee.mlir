// An unranked memref that a callee's loop only moves outlives that callee.
// test: run
// test: run -O0
// output: 1
// output: 5
func.func private @move(%from: memref<?xmemref<*xf32>>, %to: memref<?xmemref<*xf32>>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %from, %c0 : memref<?xmemref<*xf32>>
  scf.for %i = %c0 to %n step %c1 {
    %u = memref.load %from[%i] : memref<?xmemref<*xf32>>
    memref.store %u, %to[%i] : memref<?xmemref<*xf32>>
  }
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloc() : memref<5xf32>
  %u = memref.cast %m : memref<5xf32> to memref<*xf32>
  %a = memref.alloc(%c1) : memref<?xmemref<*xf32>>
  %b = memref.alloc(%c1) : memref<?xmemref<*xf32>>
  memref.store %u, %a[%c0] : memref<?xmemref<*xf32>>
  call @move(%a, %b) : (memref<?xmemref<*xf32>>, memref<?xmemref<*xf32>>) -> ()
  vector.print %c1 : index
  %v = memref.load %b[%c0] : memref<?xmemref<*xf32>>
  %d = memref.dim %v, %c0 : memref<*xf32>
  vector.print %d : index
  return
}
