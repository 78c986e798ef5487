// test: run
// Fusion moves the read of an argument past a call that changes it as a global.
// output: tensor<3xi32>
// output: [2, 8, 18]
memref.global "private" @g : memref<3xi32> = dense<[1, 2, 3]>
func.func private @clear() attributes {no_inline} {
  %m = memref.get_global @g : memref<3xi32>
  %z = arith.constant 0 : i32
  affine.store %z, %m[1] : memref<3xi32>
  return
}
func.func private @f(%m: memref<3xi32>) -> tensor<3xi32> attributes {no_inline} {
  %t = bufferization.to_tensor %m restrict : memref<3xi32> to tensor<3xi32>
  %sq = arith.muli %t, %t : tensor<3xi32>
  call @clear() : () -> ()
  %r = arith.addi %sq, %sq : tensor<3xi32>
  return %r : tensor<3xi32>
}
func.func @main() -> tensor<3xi32> {
  %m = memref.get_global @g : memref<3xi32>
  %r = call @f(%m) : (memref<3xi32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}
