// The tensor comes round the loop, and the store comes before its conversion.
// test: run
// output: 50
// output: 0
// output: 1
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloc() : memref<4xindex>
  %init = arith.constant dense<50> : tensor<4xindex>
  cf.br ^h(%c0, %init : index, tensor<4xindex>)
^h(%i: index, %t: tensor<4xindex>):
  memref.store %i, %m[%c0] : memref<4xindex>
  %e = tensor.extract %t[%c0] : tensor<4xindex>
  vector.print %e : index
  %n = bufferization.to_tensor %m restrict writable : memref<4xindex> to tensor<4xindex>
  %j = arith.addi %i, %c1 : index
  %c = arith.cmpi slt, %j, %c3 : index
  cf.cond_br %c, ^h(%j, %n : index, tensor<4xindex>), ^x
^x:
  memref.dealloc %m : memref<4xindex>
  return
}
