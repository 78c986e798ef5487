// test: check
func.func @inner_sizes(%a: memref<2x3xf32>, %b: memref<4x2xf32>, %c: memref<2x2xf32>) {
  // expected-error @+1 {{dimension 0 of operand #1 has size 4, but the loop over it has length 3}}
  linalg.matmul ins(%a, %b : memref<2x3xf32>, memref<4x2xf32>) outs(%c : memref<2x2xf32>)
  return
}
func.func @window(%image: memref<4xf32>, %filter: memref<3xf32>, %out: memref<3xf32>) {
  // expected-error @+1 {{has size 4, but is indexed at 4}}
  linalg.conv_1d ins(%image, %filter : memref<4xf32>, memref<3xf32>) outs(%out : memref<3xf32>)
  return
}
