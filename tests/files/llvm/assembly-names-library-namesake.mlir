// The jump would reach the C library.
// test: build -c
module attributes {llvm.module_asm = [".globl entry", "entry: jmp cbrt"]} {
  // expected-error @+1 {{assembly cannot refer to it}}
  llvm.func internal @cbrt() {
    llvm.return
  }
  llvm.func @address() -> !llvm.ptr {
    %address = llvm.mlir.addressof @cbrt : !llvm.ptr
    llvm.return %address : !llvm.ptr
  }
}
