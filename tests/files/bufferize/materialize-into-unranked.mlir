// The tensor of an unranked memref is a copy, and the data still lands in the memref.
// test: run
// output: 9
func.func @f(%u: memref<*xi32>) attributes {no_inline} {
  %k = arith.constant dense<[9, 8, 7, 6]> : tensor<4xi32>
  %t = bufferization.to_tensor %u restrict writable : memref<*xi32> to tensor<*xi32>
  %ranked = tensor.cast %t : tensor<*xi32> to tensor<4xi32>
  %r = bufferization.materialize_in_destination %k in %ranked : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %m = memref.alloca() : memref<4xi32>
  memref.store %one, %m[%c0] : memref<4xi32>
  %u = memref.cast %m : memref<4xi32> to memref<*xi32>
  call @f(%u) : (memref<*xi32>) -> ()
  %x = memref.load %m[%c0] : memref<4xi32>
  vector.print %x : i32
  return
}
