// test: build --emit mlir --target x86_64-unknown-linux-gnu --cpu skylake-avx512
// Panels of the image would hold each of its elements 1,024 times.
// CHECK-NOT: 4294967296
// CHECK: func.func @filter
// CHECK-NOT: 4294967296
func.func @filter(%x: tensor<1x1x1049599xf32>, %w: tensor<4x1x1024xf32>) -> tensor<1x4x1048576xf32> {
  %o = arith.constant dense<0.0> : tensor<1x4x1048576xf32>
  %r = linalg.conv_1d_ncw_fcw ins(%x, %w : tensor<1x1x1049599xf32>, tensor<4x1x1024xf32>) outs(%o : tensor<1x4x1048576xf32>) -> tensor<1x4x1048576xf32>
  return %r : tensor<1x4x1048576xf32>
}
