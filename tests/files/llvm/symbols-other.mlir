// The other half of symbols.mlir, which declares these with other types.
// test: check
llvm.comdat @comdats {
  llvm.comdat_selector @twice any
}
llvm.func @twice(%x: i32) -> i32 comdat(@comdats::@twice) {
  %sum = llvm.add %x, %x : i32
  llvm.return %sum : i32
}
llvm.mlir.global external constant @primes(dense<[2, 3, 5]> : tensor<3xi32>) : !llvm.array<3 x i32>
llvm.func @negate(%x: i32) -> i32 {
  %zero = llvm.mlir.zero : i32
  %result = llvm.sub %zero, %x : i32
  llvm.return %result : i32
}
