// test: check
llvm.mlir.global common @block(dense<0> : vector<24xi8>) {alignment = 4 : i64} : !llvm.array<24 x i8>
