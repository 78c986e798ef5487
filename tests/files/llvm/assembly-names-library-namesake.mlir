// The jump must reach the private function, and not the C library's.
// test: build --emit llvm-ir --target x86_64-linux-gnu
// CHECK: define internal {{.*}}@cbrt(
module attributes {llvm.module_asm = [".globl entry", "entry: jmp cbrt"]} {
  llvm.func internal @cbrt() {
    llvm.return
  }
  llvm.func @address() -> !llvm.ptr {
    %address = llvm.mlir.addressof @cbrt : !llvm.ptr
    llvm.return %address : !llvm.ptr
  }
}
