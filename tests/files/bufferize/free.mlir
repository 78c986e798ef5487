// test: opt --passes free-buffers
func.func private @use(memref<?xi32>)
func.func private @use_fixed(memref<1024xi32>, memref<1024xi32>)

// Three buffers of 4096 bytes, of which two are live at a time.
// CHECK-LABEL: @planned
// CHECK: %[[BYTES:.*]] = arith.constant 8192
// CHECK: %[[BASE:.*]] = llvm.call @__mlirc_workspace_acquire(%[[BYTES]])
// CHECK-NOT: memref.alloc
// CHECK: llvm.call @__mlirc_workspace_release(%[[BASE]])
func.func @planned() {
  %a = memref.alloc() {mlirc.owned} : memref<1024xi32>
  %b = memref.alloc() {mlirc.owned} : memref<1024xi32>
  func.call @use_fixed(%a, %b) : (memref<1024xi32>, memref<1024xi32>) -> ()
  %c = memref.alloc() {mlirc.owned} : memref<1024xi32>
  func.call @use_fixed(%b, %c) : (memref<1024xi32>, memref<1024xi32>) -> ()
  return
}

// The buffer is freed on the edge that does not need it, and after its last use on the other.
// CHECK-LABEL: @on_each_path
// CHECK: %[[OWNED:.*]] = llvm.call @__mlirc_workspace_acquire_dynamic
// CHECK: call @use(
// CHECK-NEXT: llvm.call @__mlirc_workspace_release(%[[OWNED]])
// CHECK: llvm.call @__mlirc_workspace_release(%[[OWNED]])
// CHECK-NOT: {{release|dealloc}}
func.func @on_each_path(%n: index, %choice: i1) {
  %owned = memref.alloc(%n) {mlirc.owned} : memref<?xi32>
  %users = memref.alloc(%n) : memref<?xi32>
  cf.cond_br %choice, ^needed, ^done
^needed:
  func.call @use(%owned) : (memref<?xi32>) -> ()
  cf.br ^done
^done:
  return
}
