// Joined with assembly-names-other-files-private.mlir.
llvm.func internal @getpid() -> i32 attributes {no_inline} {
  %zero = llvm.mlir.constant(0 : i32) : i32
  llvm.return %zero : i32
}
llvm.func @address() -> !llvm.ptr {
  %address = llvm.mlir.addressof @getpid : !llvm.ptr
  llvm.return %address : !llvm.ptr
}
