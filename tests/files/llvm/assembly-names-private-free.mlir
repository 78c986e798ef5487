// Compiled code calls the C library's, and the jump is to the private one.
// test: build -c --target x86_64-linux-gnu
module attributes {llvm.module_asm = [".globl entry", "entry: jmp free"]} {
  // expected-error @+1 {{assembly has that word}}
  llvm.func internal @free() {
    llvm.return
  }
}
