// test: opt --passes generalize,canonicalize-generics,fuse-elementwise,channels-last,pack-weights,form-kernels,fold-pads
// Between the two convolutions the 16 channels are last, through the pad too. The ReLU
// writes the order that the caller expects.
// CHECK: mlirc.kernel contraction {{.*}} outs({{.*}} : tensor<5x6x16xf32>)
// CHECK: tensor.pad {{.*}} low[1, 1, 0] high[1, 1, 0]
// CHECK: mlirc.kernel {{window|single}} ins({{.*}} : tensor<7x8x16xf32>, tensor<3x3x16xf32>) outs({{.*}} : tensor<5x6x16xf32>)
// CHECK: linalg.generic {{.*}} ins({{.*}} : tensor<5x6x16xf32>) outs({{.*}} : tensor<16x5x6xf32>)
#points = [affine_map<(f, h, w, c) -> (c, h, w)>, affine_map<(f, h, w, c) -> (f, c)>, affine_map<(f, h, w, c) -> (f, h, w)>]
#windows = [affine_map<(c, h, w, y, x) -> (c, h + y, w + x)>, affine_map<(c, h, w, y, x) -> (c, y, x)>,
            affine_map<(c, h, w, y, x) -> (c, h, w)>]
func.func @block(%image: tensor<3x5x6xf32>, %filters: tensor<16x3x3xf32>) -> tensor<16x5x6xf32> {
  %zero = arith.constant 0.0 : f32
  %zeros = arith.constant dense<0.0> : tensor<16x5x6xf32>
  %weights = arith.constant dense<[[0.0, 1.0, 2.0], [1.0, 2.0, 3.0], [2.0, 3.0, 4.0], [3.0, 4.0, 0.0],
    [4.0, 0.0, 1.0], [0.0, 1.0, 2.0], [1.0, 2.0, 3.0], [2.0, 3.0, 4.0],
    [3.0, 4.0, 0.0], [4.0, 0.0, 1.0], [0.0, 1.0, 2.0], [1.0, 2.0, 3.0],
    [2.0, 3.0, 4.0], [3.0, 4.0, 0.0], [4.0, 0.0, 1.0], [0.0, 1.0, 2.0]]> : tensor<16x3xf32>
  %empty = tensor.empty() : tensor<16x5x6xf32>
  %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<16x5x6xf32>) -> tensor<16x5x6xf32>
  %wide = linalg.generic {indexing_maps = #points, iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
      ins(%image, %weights : tensor<3x5x6xf32>, tensor<16x3xf32>) outs(%start : tensor<16x5x6xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %product = arith.mulf %a, %b : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<16x5x6xf32>
  %padded = tensor.pad %wide low[0, 1, 1] high[0, 1, 1] {
  ^bb0(%c: index, %h: index, %w: index):
    tensor.yield %zero : f32
  } : tensor<16x5x6xf32> to tensor<16x7x8xf32>
  %sums = linalg.generic {indexing_maps = #windows, iterator_types = ["parallel", "parallel", "parallel", "reduction", "reduction"]}
      ins(%padded, %filters : tensor<16x7x8xf32>, tensor<16x3x3xf32>) outs(%start : tensor<16x5x6xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %product = arith.mulf %a, %b : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<16x5x6xf32>
  %result = linalg.max ins(%sums, %zeros : tensor<16x5x6xf32>, tensor<16x5x6xf32>) outs(%empty : tensor<16x5x6xf32>) -> tensor<16x5x6xf32>
  return %result : tensor<16x5x6xf32>
}
