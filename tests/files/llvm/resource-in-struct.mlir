// A resource inside an array attribute keeps its data.
// test: run --entry second
// output: 3
llvm.mlir.global constant @pair([dense_resource<weights> : tensor<2xi32>, 7 : i32]) : !llvm.struct<(array<2 x i32>, i32)>
func.func @second() -> i32 {
  %p = llvm.mlir.addressof @pair : !llvm.ptr
  %x = llvm.load %p : !llvm.ptr -> i32
  return %x : i32
}
{-# dialect_resources: { builtin: { weights: "0x040000000300000004000000" } } #-}
