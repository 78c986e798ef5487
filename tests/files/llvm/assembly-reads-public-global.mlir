// The global must stay visible, or LLVM would drop the store.
// test: run
// exit: 41
llvm.mlir.global @counter(1 : i32) : i32
llvm.func @main() -> i32 {
  %address = llvm.mlir.addressof @counter : !llvm.ptr
  %new = llvm.mlir.constant(41 : i32) : i32
  llvm.store %new, %address : i32, !llvm.ptr
  %read = llvm.inline_asm has_side_effects "movl counter(%rip), $0", "=r,~{memory}" : () -> i32
  llvm.return %read : i32
}
