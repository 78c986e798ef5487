// The other file numbers its scope alike, but it is another one.
// test: run scopes-other.mlir
#domain = #llvm.alias_scope_domain<id = distinct[0]<>>
#scope = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>
llvm.func @overwrite(!llvm.ptr, i32)
llvm.func @reread(%p: !llvm.ptr, %q: !llvm.ptr, %x: i32) -> i32 attributes {no_inline} {
  llvm.intr.experimental.noalias.scope.decl #scope
  %before = llvm.load %p {alias_scopes = [#scope]} : !llvm.ptr -> i32
  llvm.call @overwrite(%q, %x) : (!llvm.ptr, i32) -> ()
  %after = llvm.load %p {alias_scopes = [#scope]} : !llvm.ptr -> i32
  %change = llvm.sub %after, %before : i32
  llvm.return %change : i32
}
func.func @main() {
  %one = arith.constant 1 : i32
  %five = arith.constant 5 : i32
  %p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %one, %p : i32, !llvm.ptr
  %change = llvm.call @reread(%p, %p, %five) : (!llvm.ptr, !llvm.ptr, i32) -> i32
  vector.print %change : i32 // output: 4
  return
}
