// test: run
// A store changes a global through a second name for it.
// output: tensor<3xi32>
// output: [2, 4, 6]
memref.global "private" @g : memref<3xi32> = dense<[1, 2, 3]>
func.func @main() -> tensor<3xi32> {
  %m = memref.get_global @g : memref<3xi32>
  %t = bufferization.to_tensor %m restrict : memref<3xi32> to tensor<3xi32>
  %again = memref.get_global @g : memref<3xi32>
  %z = arith.constant 0 : i32
  affine.store %z, %again[1] : memref<3xi32>
  %r = arith.addi %t, %t : tensor<3xi32>
  return %r : tensor<3xi32>
}
