// test: opt --passes generalize,outline-kernels,lower-kernels --remarks
// The contraction pattern gives up on the second op and both fast patterns on the third, after they have
// built addresses. Nothing of those attempts is left.
// CHECK: func.func private
// CHECK: func.func private
// CHECK: func.func private
// CHECK-NOT: reinterpret_cast
// CHECK: func.func @three
func.func @three(%a: memref<32x32xf32>, %b: memref<32x32xf32>, %c: memref<32x32xf32>, %x: memref<32xf32>, %y: memref<32xf32>) {
  // expected-remark @+1 {{register tiles}}
  linalg.matmul ins(%a, %b : memref<32x32xf32>, memref<32x32xf32>) outs(%c : memref<32x32xf32>)
  // expected-remark @+1 {{vectorised by}}
  linalg.matvec ins(%a, %x : memref<32x32xf32>, memref<32xf32>) outs(%y : memref<32xf32>)
  // expected-remark @+1 {{plain loops}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i floordiv 2)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : memref<32xf32>) outs(%y : memref<32xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return
}
