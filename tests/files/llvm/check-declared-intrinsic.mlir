// test: check
// test: build -c
llvm.func @llvm.cttz.i32(i32, i1) -> i32
llvm.func @llvm.bswap.i32(i32, i32) -> i32

llvm.func @f(%x: i32) -> i32 {
  %false = llvm.mlir.constant(false) : i1
  %y = llvm.call @llvm.cttz.i32(%x, %false) : (i32, i1) -> i32
  // expected-error @+1 {{LLVM has no intrinsic llvm.bswap.i32(i32, i32) -> i32}}
  %z = llvm.call @llvm.bswap.i32(%y, %y) : (i32, i32) -> i32
  llvm.return %z : i32
}
