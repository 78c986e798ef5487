// test: run
// Both arguments are one memref.
// output: 5
memref.global "private" @g : memref<4x2xi32> = dense<[[1, 2], [3, 4], [5, 6], [7, 8]]>
func.func private @shift(%from: memref<4x2xi32>, %to: memref<4x2xi32>) {
  %t = bufferization.to_tensor %from : memref<4x2xi32> to tensor<4x2xi32>
  %s = tensor.extract_slice %t[0, 0] [3, 1] [1, 1] : tensor<4x2xi32> to tensor<3xi32>
  %d = memref.subview %to[1, 0] [3, 1] [1, 1] : memref<4x2xi32> to memref<3xi32, strided<[2], offset: 2>>
  bufferization.materialize_in_destination %s in writable %d : (tensor<3xi32>, memref<3xi32, strided<[2], offset: 2>>) -> ()
  return
}
func.func @main() {
  %m = memref.get_global @g : memref<4x2xi32>
  func.call @shift(%m, %m) : (memref<4x2xi32>, memref<4x2xi32>) -> ()
  %x = affine.load %m[3, 0] : memref<4x2xi32>
  vector.print %x : i32
  return
}
