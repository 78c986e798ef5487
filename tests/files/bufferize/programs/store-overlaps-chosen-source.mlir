// test: run
// A selection hides that the stored tensor lies in the memref that it is stored into.
// output: tensor<6xi32>
// output: [1, 1, 3, 2, 5, 3]
memref.global "private" @g : memref<6xi32> = dense<[1, 2, 3, 4, 5, 6]>
func.func private @f(%c: i1, %other: tensor<3xi32>) attributes {no_inline} {
  %m = memref.get_global @g : memref<6xi32>
  %t = bufferization.to_tensor %m restrict : memref<6xi32> to tensor<6xi32>
  %s = tensor.extract_slice %t[0] [3] [1] : tensor<6xi32> to tensor<3xi32>
  %p = arith.select %c, %s, %other : tensor<3xi32>
  %d = memref.subview %m[1] [3] [2] : memref<6xi32> to memref<3xi32, strided<[2], offset: 1>>
  bufferization.materialize_in_destination %p in writable %d : (tensor<3xi32>, memref<3xi32, strided<[2], offset: 1>>) -> ()
  return
}
func.func @main() -> tensor<6xi32> {
  %k = arith.constant dense<9> : tensor<3xi32>
  %true = arith.constant true
  %false = arith.constant false
  call @f(%true, %k) : (i1, tensor<3xi32>) -> ()
  %m = memref.get_global @g : memref<6xi32>
  %t = bufferization.to_tensor %m : memref<6xi32> to tensor<6xi32>
  return %t : tensor<6xi32>
}
