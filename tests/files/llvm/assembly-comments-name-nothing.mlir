// Only the comments have the name of the private function.
// test: build --emit llvm-ir --target x86_64-linux-gnu
// CHECK: @local.log
module attributes {llvm.module_asm = ["nop # flush the log", "nop /* the", "old log */"]} {
  llvm.func internal @log() {
    llvm.return
  }
  llvm.func @address() -> !llvm.ptr {
    %address = llvm.mlir.addressof @log : !llvm.ptr
    llvm.return %address : !llvm.ptr
  }
}
