// test: check
llvm.func @puts(!llvm.ptr) -> i32
llvm.func @f(%x: i64) {
  // expected-error @+1 {{but the function has the type}}
  %y = llvm.call @puts(%x) : (i64) -> i32
  llvm.return
}
