// The tensor comes round the loop, and its memref is freed before it is read.
// test: run --input 4
// output: 3
// output: 0
// output: 1
func.func @main(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %m0 = memref.alloc(%n) : memref<?xindex>
  %init = tensor.splat %c3[%n] : tensor<?xindex>
  cf.br ^h(%c0, %init, %m0 : index, tensor<?xindex>, memref<?xindex>)
^h(%i: index, %t: tensor<?xindex>, %old: memref<?xindex>):
  memref.dealloc %old : memref<?xindex>
  %e = tensor.extract %t[%c0] : tensor<?xindex>
  vector.print %e : index
  %m = memref.alloc(%n) : memref<?xindex>
  memref.store %i, %m[%c0] : memref<?xindex>
  %x = bufferization.to_tensor %m restrict writable : memref<?xindex> to tensor<?xindex>
  %j = arith.addi %i, %c1 : index
  %c = arith.cmpi slt, %j, %c3 : index
  cf.cond_br %c, ^h(%j, %x, %m : index, tensor<?xindex>, memref<?xindex>), ^x
^x:
  memref.dealloc %m : memref<?xindex>
  return
}
