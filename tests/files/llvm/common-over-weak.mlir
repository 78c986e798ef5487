// A weak definition gives way to a common symbol, here and in the linker.
// test: build --emit llvm-ir -O0 common-blocks-other.mlir
// CHECK: @block = common global [24 x i8] zeroinitializer
llvm.mlir.global weak @block(dense<5> : vector<24xi8>) {alignment = 4 : i64} : !llvm.array<24 x i8>
