// test: opt --passes generalize,prepare-buffers,analyze-buffers,bufferize
// A region op's results have the layout and the memory space of what it yields.
// CHECK: shape.assuming {{.*}} -> (memref<2xi32, strided<[2], offset: 1>, 1>)
// CHECK: scf.if {{.*}} -> {{\(?}}memref<2xi32, strided<[1], offset: ?>>
func.func @f(%witness: !shape.witness, %t: tensor<4xi32>, %choice: i1) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %odd = shape.assuming %witness -> (tensor<2xi32>) {
    %far = bufferization.alloc_tensor() copy(%t) {memory_space = 1 : i64} : tensor<4xi32>
    %part = tensor.extract_slice %far[1] [2] [2] : tensor<4xi32> to tensor<2xi32>
    shape.assuming_yield %part : tensor<2xi32>
  }
  %half = scf.if %choice -> tensor<2xi32> {
    %low = tensor.extract_slice %t[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
    scf.yield %low : tensor<2xi32>
  } else {
    %high = tensor.extract_slice %t[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
    scf.yield %high : tensor<2xi32>
  }
  %x = tensor.extract %odd[%c0] : tensor<2xi32>
  %y = tensor.extract %half[%c0] : tensor<2xi32>
  return %x, %y : i32, i32
}
