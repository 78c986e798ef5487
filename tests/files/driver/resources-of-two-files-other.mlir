// Joined with resources-of-two-files.mlir.
llvm.mlir.global constant @pair([dense_resource<weights> : tensor<2xi32>, 7 : i32]) : !llvm.struct<(array<2 x i32>, i32)>
{-# dialect_resources: { builtin: { weights: "0x040000000300000004000000" } } #-}
