// test: run
// A write through a writable tensor does not land in a constant.
// output: tensor<2xi32>
// output: [9, 2]
func.func @main() -> tensor<2xi32> {
  %c0 = arith.constant 0 : index
  %i9 = arith.constant 9 : i32
  %t = arith.constant dense<[1, 2]> : tensor<2xi32>
  %m = bufferization.to_buffer %t : tensor<2xi32> to memref<2xi32>
  %u = bufferization.to_tensor %m restrict writable : memref<2xi32> to tensor<2xi32>
  %v = tensor.insert %i9 into %u[%c0] : tensor<2xi32>
  return %v : tensor<2xi32>
}
