// test: build -S --target aarch64-linux-gnu --cpu a64fx --remarks
// stderr: register tiles of 6x64
// The width is tested before any vector is used.
// CHECK: rdvl x16, #1
// CHECK-NEXT: cmp x16, #64
// CHECK: fmla z{{[0-9]+}}.s
func.func @product(%a: tensor<48x32xf32>, %b: tensor<32x64xf32>, %c: tensor<48x64xf32>) -> tensor<48x64xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<48x32xf32>, tensor<32x64xf32>) outs(%c : tensor<48x64xf32>) -> tensor<48x64xf32>
  return %r : tensor<48x64xf32>
}
