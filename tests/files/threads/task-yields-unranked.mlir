// The task owns the descriptor that it yields.
// test: run --input 5
// output: 5
// output: 5
func.func @main(%n: index) {
  %c0 = arith.constant 0 : index
  %m = memref.alloc(%n) : memref<?xf32>
  %t, %v = async.execute -> !async.value<memref<*xf32>> {
    %u = memref.cast %m : memref<?xf32> to memref<*xf32>
    async.yield %u : memref<*xf32>
  }
  %u = async.await %v : !async.value<memref<*xf32>>
  vector.print %n : index
  %d = memref.dim %u, %c0 : memref<*xf32>
  vector.print %d : index
  memref.dealloc %m : memref<?xf32>
  return
}
