// Neither global can be renamed, and one object cannot hold both.
// test: opt assembly-names-private-in-two-files-other.mlir
// exit: 1
// stderr: another module needs that name too
llvm.mlir.global internal @value(1 : i32) : i32
llvm.func @first() -> i32 {
  %read = llvm.inline_asm has_side_effects "movl value(%rip), $0", "=r" : () -> i32
  llvm.return %read : i32
}
