// test: opt --passes generalize,canonicalize-generics,fuse-elementwise,pack-weights,form-kernels,fold-pads,prepare-buffers
// The pad ends up inside the kernel, through the reshape that drops the batch, and nothing is copied.
// CHECK-NOT: tensor.insert_slice
// CHECK: mlirc.kernel
// CHECK: tensor.pad {{.*}} low[1, 0] high[1, 0]
// CHECK: mlirc.yield
// CHECK-NOT: tensor.insert_slice
func.func @pool(%x: tensor<1x40x16xf32>, %window: tensor<3xf32>) -> tensor<1x40x16xf32> {
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[0, 1, 0] high[0, 1, 0] {
  ^bb0(%n: index, %w: index, %c: index):
    tensor.yield %zero : f32
  } : tensor<1x40x16xf32> to tensor<1x42x16xf32>
  %empty = tensor.empty() : tensor<1x40x16xf32>
  %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<1x40x16xf32>) -> tensor<1x40x16xf32>
  %sums = linalg.pooling_nwc_sum ins(%padded, %window : tensor<1x42x16xf32>, tensor<3xf32>)
    outs(%start : tensor<1x40x16xf32>) -> tensor<1x40x16xf32>
  return %sums : tensor<1x40x16xf32>
}
