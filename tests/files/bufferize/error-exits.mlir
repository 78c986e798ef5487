// test: opt --passes flatten-regions,add-error-edges,free-buffers
// Each buffer is freed once on the way to the return, and once for all the checks that can fail.
// CHECK-COUNT-4: llvm.call @__mlirc_workspace_release
// CHECK-NOT: llvm.call @__mlirc_workspace_release
func.func @f(%n: index, %holds: i1) {
  %a = memref.alloc(%n) {mlirc.owned} : memref<?xi32>
  cf.assert %holds, "first"
  %b = memref.alloc(%n) {mlirc.owned} : memref<?xi32>
  cf.assert %holds, "second"
  cf.assert %holds, "third"
  memref.copy %a, %b : memref<?xi32> to memref<?xi32>
  return
}
