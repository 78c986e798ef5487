// test: opt --passes decompose-tensors,generalize,canonicalize-generics,fuse-elementwise,fuse-attention
!square = tensor<8x8xf32>

// CHECK-LABEL: @fused
// CHECK-NOT: linalg.generic
// CHECK: mlirc.kernel attention ins(%arg0, %arg1, %arg2 :
// CHECK: mlirc.yield
// CHECK-NOT: linalg.generic
func.func @fused(%q: !square, %k: !square, %v: !square) -> !square {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !square
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !square) -> !square
  %scores = linalg.matmul ins(%q, %k : !square, !square) outs(%zeros : !square) -> !square
  %weights = linalg.softmax dimension(1) ins(%scores : !square) outs(%empty : !square) -> !square
  %result = linalg.matmul ins(%weights, %v : !square, !square) outs(%zeros : !square) -> !square
  return %result : !square
}

// CHECK-LABEL: @weights_are_wanted
// CHECK-NOT: mlirc.kernel
func.func @weights_are_wanted(%q: !square, %k: !square, %v: !square) -> (!square, !square) {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !square
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !square) -> !square
  %scores = linalg.matmul ins(%q, %k : !square, !square) outs(%zeros : !square) -> !square
  %weights = linalg.softmax dimension(1) ins(%scores : !square) outs(%empty : !square) -> !square
  %result = linalg.matmul ins(%weights, %v : !square, !square) outs(%zeros : !square) -> !square
  return %result, %weights : !square, !square
}

// CHECK-LABEL: @softmax_over_the_queries
// CHECK-NOT: mlirc.kernel
func.func @softmax_over_the_queries(%q: !square, %k: !square, %v: !square) -> !square {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !square
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !square) -> !square
  %scores = linalg.matmul ins(%q, %k : !square, !square) outs(%zeros : !square) -> !square
  %weights = linalg.softmax dimension(0) ins(%scores : !square) outs(%empty : !square) -> !square
  %result = linalg.matmul ins(%weights, %v : !square, !square) outs(%zeros : !square) -> !square
  return %result : !square
}

// CHECK-LABEL: @sum_starts_from_an_operand
// CHECK-NOT: mlirc.kernel
func.func @sum_starts_from_an_operand(%q: !square, %k: !square, %v: !square, %start: !square) -> !square {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !square
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !square) -> !square
  %scores = linalg.matmul ins(%q, %k : !square, !square) outs(%zeros : !square) -> !square
  %weights = linalg.softmax dimension(1) ins(%scores : !square) outs(%empty : !square) -> !square
  %result = linalg.matmul ins(%weights, %v : !square, !square) outs(%start : !square) -> !square
  return %result : !square
}
