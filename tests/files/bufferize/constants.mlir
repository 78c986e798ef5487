// test: opt --passes generalize,prepare-buffers,analyze-buffers,bufferize
// Equal bytes share a global, and a large splat has none.
// CHECK-COUNT-1: memref.global
// CHECK-NOT: memref.global
func.func @f(%k: index) -> (i32, i32, i32) {
  %flat = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %square = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %sevens = arith.constant dense<7> : tensor<1000000xi32>
  %x = tensor.extract %flat[%k] : tensor<4xi32>
  %y = tensor.extract %square[%k, %k] : tensor<2x2xi32>
  %z = tensor.extract %sevens[%k] : tensor<1000000xi32>
  return %x, %y, %z : i32, i32, i32
}
