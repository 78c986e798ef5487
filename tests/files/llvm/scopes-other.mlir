// The other half of scopes-of-two-files.mlir.
// test: check
#domain = #llvm.alias_scope_domain<id = distinct[0]<>>
#scope = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>
llvm.func @overwrite(%p: !llvm.ptr, %x: i32) {
  llvm.store %x, %p {noalias_scopes = [#scope]} : i32, !llvm.ptr
  llvm.return
}
