// The jump is to the C library, so the other file's private function gives way.
// test: opt assembly-names-other-files-private-other.mlir
// CHECK: llvm.func internal @getpid.1(
module attributes {llvm.module_asm = [".globl entry", "entry: jmp getpid"]} {
}
