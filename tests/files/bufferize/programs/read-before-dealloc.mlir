// test: run
// Fusion moves the read of the memref past its release.
// output: tensor<8xi32>
// output: [18, 18, 18, 18, 18, 18, 18, 18]
func.func @main() -> tensor<8xi32> {
  %m = memref.alloc() : memref<8xi32>
  %three = arith.constant 3 : i32
  linalg.fill ins(%three : i32) outs(%m : memref<8xi32>)
  %t = bufferization.to_tensor %m restrict writable : memref<8xi32> to tensor<8xi32>
  %sq = arith.muli %t, %t : tensor<8xi32>
  memref.dealloc %m : memref<8xi32>
  %r = arith.addi %sq, %sq : tensor<8xi32>
  return %r : tensor<8xi32>
}
