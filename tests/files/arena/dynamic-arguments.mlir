// A product of dynamic sizes does without the packed copy that it would otherwise make.
// test: build --arena --emit header --target x86_64-linux-gnu
// CHECK: #define product_ARENA_BYTES
func.func @product(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}
