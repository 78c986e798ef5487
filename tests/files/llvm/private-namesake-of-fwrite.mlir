// LLVM turns fprintf of plain text into fwrite.
// test: run
// output: 42
// output: hello
llvm.mlir.global external @stdout() : !llvm.ptr
llvm.mlir.global internal constant @text("hello\0A\00")
llvm.func @fprintf(!llvm.ptr, !llvm.ptr, ...) -> i32
llvm.func internal @fwrite(%a: !llvm.ptr, %b: i64, %c: i64, %d: !llvm.ptr) -> i64 attributes {no_inline} {
  vector.print %b : i64
  llvm.return %b : i64
}
func.func @main() {
  %slot = llvm.mlir.addressof @stdout : !llvm.ptr
  %out = llvm.load %slot : !llvm.ptr -> !llvm.ptr
  %text = llvm.mlir.addressof @text : !llvm.ptr
  %n = llvm.mlir.constant(42 : i64) : i64
  %own = llvm.call @fwrite(%text, %n, %n, %out) : (!llvm.ptr, i64, i64, !llvm.ptr) -> i64
  %count = llvm.call @fprintf(%out, %text) vararg(!llvm.func<i32 (ptr, ptr, ...)>) : (!llvm.ptr, !llvm.ptr) -> i32
  return
}
