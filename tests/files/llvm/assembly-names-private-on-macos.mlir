// The assembly has one more underscore than the module.
// test: build --target arm64-apple-macos --emit llvm-ir
// CHECK-NOT: local.
// CHECK: @__helper(
module attributes {llvm.module_asm = [".globl _entry", "_entry:", "b ___helper"]} {
llvm.func internal @__helper(%x: i32) -> i32 attributes {no_inline} {
  %r = llvm.mul %x, %x : i32
  llvm.return %r : i32
}
llvm.func @address() -> !llvm.ptr {
  %p = llvm.mlir.addressof @__helper : !llvm.ptr
  llvm.return %p : !llvm.ptr
}
}
