// test: check --target x86_64-linux-gnu
llvm.func @f(%x: i32) -> i32 {
  %y = llvm.call_intrinsic "llvm.ctpop.i32"(%x) : (i32) -> i32
  // expected-error @+1 {{calls "llvm.popcount", which is no intrinsic of LLVM's}}
  %z = llvm.call_intrinsic "llvm.popcount"(%y) : (i32) -> i32
  llvm.return %z : i32
}
