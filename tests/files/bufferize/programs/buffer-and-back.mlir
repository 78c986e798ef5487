// test: run
// A write through a writable tensor leaves the one that the buffer came from alone.
// output: 1
// output: 9
func.func @main() -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  %i9 = arith.constant 9 : i32
  %e = tensor.empty() : tensor<2xi32>
  %t = linalg.fill ins(%i1 : i32) outs(%e : tensor<2xi32>) -> tensor<2xi32>
  %m = bufferization.to_buffer %t : tensor<2xi32> to memref<2xi32>
  %u = bufferization.to_tensor %m restrict writable : memref<2xi32> to tensor<2xi32>
  %v = tensor.insert %i9 into %u[%c0] : tensor<2xi32>
  %old = tensor.extract %t[%c0] : tensor<2xi32>
  %new = tensor.extract %v[%c0] : tensor<2xi32>
  return %old, %new : i32, i32
}
