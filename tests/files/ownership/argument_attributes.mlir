// test: opt --passes prepare-buffers,analyze-buffers,bufferize
func.func private @sort(tensor<4xi32> {bufferization.access = "read-write"})
func.func private @look(tensor<4xi32> {bufferization.access = "read"})
// CHECK: func.func private @gaps(memref<4xi32, strided<[2]>>
func.func private @gaps(tensor<4xi32> {bufferization.buffer_layout = strided<[2]>})

// CHECK-LABEL: func.func @caller
// CHECK-NOT: memref.copy
// CHECK: call @look
// CHECK: memref.copy
// CHECK: call @sort
// CHECK: memref.alloc() {{.*}} memref<4xi32, strided<[2]>>
// CHECK: call @gaps
func.func @caller(%t: tensor<4xi32>) {
  call @look(%t) : (tensor<4xi32>) -> ()
  call @sort(%t) : (tensor<4xi32>) -> ()
  call @gaps(%t) : (tensor<4xi32>) -> ()
  return
}

// CHECK-LABEL: func.func @entry
// CHECK-SAME: memref<4xi32, strided<[3], offset: ?>>
func.func @entry(%t: tensor<4xi32> {bufferization.buffer_layout = strided<[3], offset: ?>}, %i: index) -> i32 {
  %x = tensor.extract %t[%i] : tensor<4xi32>
  return %x : i32
}
