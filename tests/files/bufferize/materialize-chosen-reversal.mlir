// The source may be the destination read backwards.
// test: run
// output: ( 4, 3, 2, 1 )
func.func @f(%m: memref<4xi32>, %c: i1) attributes {no_inline} {
  %t = bufferization.to_tensor %m : memref<4xi32> to tensor<4xi32>
  %r = tensor.extract_slice %t[3][4][-1] : tensor<4xi32> to tensor<4xi32>
  %s = arith.select %c, %r, %t : tensor<4xi32>
  bufferization.materialize_in_destination %s in writable %m : (tensor<4xi32>, memref<4xi32>) -> ()
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<[1,2,3,4]> : vector<4xi32>
  %m = memref.alloc() : memref<4xi32>
  vector.store %v, %m[%c0] : memref<4xi32>, vector<4xi32>
  %t = arith.constant true
  call @f(%m, %t) : (memref<4xi32>, i1) -> ()
  %w = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %w : vector<4xi32>
  memref.dealloc %m : memref<4xi32>
  return
}
