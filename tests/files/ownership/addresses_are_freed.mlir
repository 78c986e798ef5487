// test: opt --passes prepare-buffers,analyze-buffers,bufferize,free-buffers
// A lent address costs no copy, and the buffer is freed after the call.
func.func private @use(index)
// CHECK-LABEL: func.func @lend
// CHECK-NOT: memref.copy
// CHECK: call @use
// CHECK-NEXT: llvm.call @__mlirc_workspace_release
func.func @lend(%n: index, %x: i32) {
  %empty = tensor.empty(%n) : tensor<?xi32>
  %t = tensor.insert %x into %empty[%n] : tensor<?xi32>
  %m = bufferization.to_buffer %t : tensor<?xi32> to memref<?xi32>
  %a = memref.extract_aligned_pointer_as_index %m : memref<?xi32> -> index
  call @use(%a) : (index) -> ()
  return
}
