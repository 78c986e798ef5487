// test: build --emit llvm-ir --cpu x86-64-v3 --target x86_64-unknown-linux-gnu --remarks
// stderr: Winograd F(2, 3)
func.func @deep(%x: tensor<1x8x8x16xf32>, %w: tensor<3x3x16x16xf32>, %y: tensor<1x6x6x16xf32>) -> tensor<1x6x6x16xf32> {
  %r = linalg.conv_2d_nhwc_hwcf ins(%x, %w : tensor<1x8x8x16xf32>, tensor<3x3x16x16xf32>) outs(%y : tensor<1x6x6x16xf32>) -> tensor<1x6x6x16xf32>
  return %r : tensor<1x6x6x16xf32>
}
