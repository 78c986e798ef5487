// test: run
// output: 3
// output: 3
// A handle lives as long as an element holds it: through overwriting, copying and the end of the first memref.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %slots = memref.alloc() : memref<2x!async.value<index>>
  %copy = memref.alloca() : memref<2x!async.value<index>>
  scf.for %i = %c0 to %c4 step %c1 {
    %done, %value = async.execute -> !async.value<index> {
      async.yield %i : index
    }
    memref.store %value, %slots[%c1] : memref<2x!async.value<index>>
    memref.copy %slots, %copy : memref<2x!async.value<index>> to memref<2x!async.value<index>>
  }
  %first = memref.load %slots[%c1] : memref<2x!async.value<index>>
  memref.dealloc %slots : memref<2x!async.value<index>>
  %x = async.await %first : !async.value<index>
  vector.print %x : index
  %second = memref.load %copy[%c1] : memref<2x!async.value<index>>
  %y = async.await %second : !async.value<index>
  vector.print %y : index
  return
}
// This file is not valid in MLIR 22.
