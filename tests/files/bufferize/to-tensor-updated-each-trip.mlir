// The update of one trip must not land in the tensor of the last.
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
  scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %init) -> tensor<4xindex> {
    %n = bufferization.to_tensor %m restrict writable : memref<4xindex> to tensor<4xindex>
    %u = tensor.insert %i into %n[%c0] : tensor<4xindex>
    %e = tensor.extract %t[%c0] : tensor<4xindex>
    vector.print %e : index
    scf.yield %u : tensor<4xindex>
  }
  memref.dealloc %m : memref<4xindex>
  return
}
