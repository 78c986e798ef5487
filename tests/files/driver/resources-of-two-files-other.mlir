// Joined with resources-of-two-files.mlir.
func.func @second() -> tensor<2xi32> {
  %weights = arith.constant dense_resource<weights> : tensor<2xi32>
  return %weights : tensor<2xi32>
}
{-# dialect_resources: { builtin: { weights: "0x040000000300000004000000" } } #-}
