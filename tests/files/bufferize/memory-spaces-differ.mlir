// test: opt --passes generalize,prepare-buffers,analyze-buffers,bufferize
func.func @f(%t: tensor<4xi32>, %choice: i1) -> i32 {
  %c0 = arith.constant 0 : index
  // expected-error @+1 {{different memory spaces}}
  %either = scf.if %choice -> tensor<4xi32> {
    %far = bufferization.alloc_tensor() copy(%t) {memory_space = 1 : i64} : tensor<4xi32>
    scf.yield %far : tensor<4xi32>
  } else {
    scf.yield %t : tensor<4xi32>
  }
  %x = tensor.extract %either[%c0] : tensor<4xi32>
  return %x : i32
}
