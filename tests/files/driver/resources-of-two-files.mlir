// Each file has its own resource of this name.
// test: opt resources-of-two-files-other.mlir
// CHECK: dense_resource<weights> :
// CHECK: dense_resource<weights.1> :
// CHECK: weights: "0x400000000100000002000000"
// CHECK: weights.1: "0x400000000300000004000000"
func.func @first() -> tensor<2xi32> {
  %weights = arith.constant dense_resource<weights> : tensor<2xi32>
  return %weights : tensor<2xi32>
}
{-# dialect_resources: { builtin: { weights: "0x040000000100000002000000" } } #-}
