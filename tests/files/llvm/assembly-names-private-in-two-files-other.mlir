// Joined with assembly-names-private-in-two-files.mlir.
llvm.mlir.global internal @value(2 : i32) : i32
llvm.func @second() -> i32 {
  %read = llvm.inline_asm has_side_effects "movl value(%rip), $0", "=r" : () -> i32
  llvm.return %read : i32
}
