// test: run
func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %i9 = arith.constant 9 : i32
  %true = arith.constant true
  %t = arith.constant dense<[1, 2]> : tensor<2xi32>
  %own = bufferization.alloc_tensor() copy(%t) : tensor<2xi32>
  %buffer = bufferization.to_buffer %own : tensor<2xi32> to memref<2xi32>
  %clone = bufferization.clone %buffer : memref<2xi32> to memref<2xi32>
  memref.store %i9, %clone[%c0] : memref<2xi32>
  // A tensor keeps its value when the memref that it was made from changes.
  %before = bufferization.to_tensor %clone : memref<2xi32> to tensor<2xi32>
  %empty = bufferization.alloc_tensor() : tensor<2xi32>
  %moved = bufferization.materialize_in_destination %t in %empty : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  bufferization.materialize_in_destination %moved in writable %clone : (tensor<2xi32>, memref<2xi32>) -> ()
  %after = bufferization.to_tensor %clone : memref<2xi32> to tensor<2xi32>
  bufferization.dealloc_tensor %own : tensor<2xi32>
  %kept = bufferization.dealloc (%clone : memref<2xi32>) if (%true) retain (%clone : memref<2xi32>)
  vector.print %kept : i1 // output: 1
  bufferization.dealloc (%clone, %clone : memref<2xi32>, memref<2xi32>) if (%kept, %kept)
  %before_read = vector.transfer_read %before[%c0], %i0 : tensor<2xi32>, vector<2xi32>
  vector.print %before_read : vector<2xi32> // output: ( 9, 2 )
  %after_read = vector.transfer_read %after[%c0], %i0 : tensor<2xi32>, vector<2xi32>
  vector.print %after_read : vector<2xi32> // output: ( 1, 2 )
  return
}
