// test: build --emit llvm-ir --target x86_64-linux-gnu
// expected-error @+1 {{it aligns i64 to 64 bits}}
module attributes {llvm.data_layout = "e-i64:32"} {
  llvm.mlir.global external @pair() : !llvm.struct<(i32, i64)>
}
