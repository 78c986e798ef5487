// Stack buffers of a long loop do not pile up: a static one is reused, and a scope frees a dynamic one.
// test: run
// output: 199999
func.func @keep(%buffer: memref<?xindex>, %value: index, %last: memref<index>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  memref.store %value, %buffer[%c0] : memref<?xindex>
  memref.store %value, %last[] : memref<index>
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = arith.constant 1000 : index
  %count = arith.constant 200000 : index
  %last = memref.alloca() : memref<index>
  scf.for %i = %c0 to %count step %c1 {
    %fixed = memref.alloca() : memref<1000xindex>
    %view = memref.cast %fixed : memref<1000xindex> to memref<?xindex>
    func.call @keep(%view, %i, %last) : (memref<?xindex>, index, memref<index>) -> ()
    memref.alloca_scope {
      %sized = memref.alloca(%size) : memref<?xindex>
      func.call @keep(%sized, %i, %last) : (memref<?xindex>, index, memref<index>) -> ()
    }
  }
  %value = memref.load %last[] : memref<index>
  vector.print %value : index
  return
}
