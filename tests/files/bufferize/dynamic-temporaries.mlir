// test: opt --passes prepare-buffers,analyze-buffers,bufferize,free-buffers
// CHECK-LABEL: @temporary
// CHECK: %[[BLOCK:.*]] = llvm.call @__mlirc_workspace_acquire_dynamic
// CHECK: memref.load
// CHECK: llvm.call @__mlirc_workspace_release(%[[BLOCK]])
func.func @temporary(%n: index, %i: index, %x: f32) -> f32 {
  %empty = tensor.empty(%n, %n) : tensor<?x?xf32>
  %t = tensor.insert %x into %empty[%i, %i] : tensor<?x?xf32>
  %y = tensor.extract %t[%i, %i] : tensor<?x?xf32>
  return %y : f32
}

// The caller frees a result.
// CHECK-LABEL: @returned
// CHECK-NOT: __mlirc_workspace
// CHECK: memref.alloc
func.func @returned(%n: index, %i: index, %x: f32) -> tensor<?xf32> {
  %empty = tensor.empty(%n) : tensor<?xf32>
  %t = tensor.insert %x into %empty[%i] : tensor<?xf32>
  return %t : tensor<?xf32>
}
