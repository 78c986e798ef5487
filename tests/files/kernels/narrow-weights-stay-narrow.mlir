// test: opt --passes generalize,pack-weights
// CHECK-LABEL: @narrow
// CHECK: arith.constant dense<{{.*}}> : tensor<1x2x{{[0-9]+}}xi8>
// CHECK: floordiv
// CHECK: arith.sitofp
// CHECK-NEXT: arith.mulf
func.func @narrow(%x: tensor<8x2xf32>, %start: tensor<8x4xf32>) -> tensor<8x4xf32> {
  %bytes = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8]]> : tensor<2x4xi8>
  %empty = tensor.empty() : tensor<2x4xf32>
  %w = linalg.copy ins(%bytes : tensor<2x4xi8>) outs(%empty : tensor<2x4xf32>) -> tensor<2x4xf32>
  %y = linalg.matmul ins(%x, %w : tensor<8x2xf32>, tensor<2x4xf32>) outs(%start : tensor<8x4xf32>) -> tensor<8x4xf32>
  return %y : tensor<8x4xf32>
}
// An argument that is needed wide anyway is widened once.
// CHECK-LABEL: @needed_wide
// CHECK: arith.sitofp
// CHECK-NOT: arith.sitofp
func.func @needed_wide(%x: tensor<8x2xf32>, %bytes: tensor<2x4xi8>, %start: tensor<8x4xf32>) -> (tensor<8x4xf32>, tensor<2x4xf32>) {
  %empty = tensor.empty() : tensor<2x4xf32>
  %w = linalg.copy ins(%bytes : tensor<2x4xi8>) outs(%empty : tensor<2x4xf32>) -> tensor<2x4xf32>
  %y = linalg.matmul ins(%x, %w : tensor<8x2xf32>, tensor<2x4xf32>) outs(%start : tensor<8x4xf32>) -> tensor<8x4xf32>
  return %y, %w : tensor<8x4xf32>, tensor<2x4xf32>
}
