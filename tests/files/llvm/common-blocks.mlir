// Of two common symbols the larger stays, here and in the linker.
// test: build --emit llvm-ir -O0 common-blocks-other.mlir
// CHECK: @block = common global [24 x i8] zeroinitializer, align 8
llvm.mlir.global common @block(dense<0> : vector<8xi8>) {alignment = 8 : i64} : !llvm.array<8 x i8>
