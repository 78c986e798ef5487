// test: run
// Fusion moves the read of the memref past a store to it.
// output: tensor<3xi32>
// output: [10, 13, 18]
memref.global "private" @g : memref<3xi32> = dense<[1,2,3]>
func.func @main() -> tensor<3xi32> {
  %m = memref.get_global @g : memref<3xi32>
  %t = bufferization.to_tensor %m restrict writable : memref<3xi32> to tensor<3xi32>
  %sq = arith.muli %t, %t : tensor<3xi32>
  %nines = arith.constant dense<9> : tensor<3xi32>
  bufferization.materialize_in_destination %nines in writable %m : (tensor<3xi32>, memref<3xi32>) -> ()
  %r = arith.addi %sq, %nines : tensor<3xi32>
  return %r : tensor<3xi32>
}
