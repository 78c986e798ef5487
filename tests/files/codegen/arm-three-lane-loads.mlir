// test: build -S --target armv7-unknown-linux-gnueabihf
// LLVM would merge the loads of three elements with the step to the next row into one instruction, which steps by three.
// CHECK-NOT: vldmia r{{[0-9]+}}!
// CHECK: vmla.f32
// CHECK-NOT: vldmia r{{[0-9]+}}!
func.func @windows(%image: tensor<23x43x4xf32>, %weights: tensor<5x5x3xf32>, %start: tensor<7x5xf32>) -> tensor<7x5xf32> {
  %sums = linalg.generic {
      indexing_maps = [affine_map<(i, j, y, x, c) -> (i * 3 + y, j * 9 + x, c + 1)>,
                       affine_map<(i, j, y, x, c) -> (y, x, c)>, affine_map<(i, j, y, x, c) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction", "reduction", "reduction"]}
      ins(%image, %weights : tensor<23x43x4xf32>, tensor<5x5x3xf32>) outs(%start : tensor<7x5xf32>) {
  ^bb0(%element: f32, %weight: f32, %sum: f32):
    %product = arith.mulf %element, %weight : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<7x5xf32>
  return %sums : tensor<7x5xf32>
}
