// test: opt --passes generalize,canonicalize-generics,fuse-elementwise,pack-weights,form-kernels
// The transpose goes into the packed constant, and the bias and the ReLU into one epilogue.
// CHECK-NOT: linalg.generic
// CHECK: mlirc.kernel contraction
// CHECK: floordiv
// CHECK: arith.mulf
// CHECK: linalg.generic
// CHECK: arith.addf
// CHECK-NEXT: arith.maximumf
// CHECK: mlirc.yield
// CHECK-NOT: linalg.generic
func.func @layer(%x: tensor<8x2xf32>, %bias: tensor<4xf32>) -> tensor<8x4xf32> {
  %zero = arith.constant 0.0 : f32
  %zeros = arith.constant dense<0.0> : tensor<8x4xf32>
  %weights = arith.constant dense<[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0], [7.0, 8.0]]> : tensor<4x2xf32>
  %empty = tensor.empty() : tensor<8x4xf32>
  %flipped = tensor.empty() : tensor<2x4xf32>
  %w = linalg.transpose ins(%weights : tensor<4x2xf32>) outs(%flipped : tensor<2x4xf32>) permutation = [1, 0]
  %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<8x4xf32>) -> tensor<8x4xf32>
  %product = linalg.matmul ins(%x, %w : tensor<8x2xf32>, tensor<2x4xf32>) outs(%start : tensor<8x4xf32>) -> tensor<8x4xf32>
  %rows = linalg.broadcast ins(%bias : tensor<4xf32>) outs(%empty : tensor<8x4xf32>) dimensions = [0]
  %sum = linalg.add ins(%product, %rows : tensor<8x4xf32>, tensor<8x4xf32>) outs(%empty : tensor<8x4xf32>) -> tensor<8x4xf32>
  %relu = linalg.max ins(%sum, %zeros : tensor<8x4xf32>, tensor<8x4xf32>) outs(%empty : tensor<8x4xf32>) -> tensor<8x4xf32>
  return %relu : tensor<8x4xf32>
}
