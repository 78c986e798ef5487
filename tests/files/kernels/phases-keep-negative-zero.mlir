// Every term of this transposed convolution is -0, the skipped ones too.
// test: run
// output: tensor<2x6xf32>
// output: [[-0.000000, -0.000000, -0.000000, -0.000000, -0.000000, -0.000000],
// output:  [-0.000000, -0.000000, -0.000000, -0.000000, -0.000000, -0.000000]]
func.func @main() -> tensor<2x6xf32> {
  %x = arith.constant dense<0.0> : tensor<2x4xf32>
  %w = arith.constant dense<-1.0> : tensor<2x2x2xf32>
  %r = call @f(%x, %w) : (tensor<2x4xf32>, tensor<2x2x2xf32>) -> tensor<2x6xf32>
  return %r : tensor<2x6xf32>
}
func.func @f(%x:tensor<2x4xf32>, %w:tensor<2x2x2xf32>) -> tensor<2x6xf32> attributes {no_inline} {
  %z = arith.constant dense<0.0> : tensor<2x7xf32>
  %o = arith.constant dense<-0.0> : tensor<2x6xf32>
  %s = tensor.insert_slice %x into %z[0, 0][2, 4][1, 2] : tensor<2x4xf32> into tensor<2x7xf32>
  %r = linalg.generic {indexing_maps=[affine_map<(f, y, c, k) -> (c, y+k)>, affine_map<(f, y, c, k) -> (f, c, k)>, affine_map<(f, y, c, k) -> (f, y)>], iterator_types=["parallel", "parallel", "reduction", "reduction"]} ins(%s, %w:tensor<2x7xf32>, tensor<2x2x2xf32>) outs(%o:tensor<2x6xf32>) {
    ^bb0(%a:f32, %b:f32, %c:f32):
    %p = arith.mulf %a, %b : f32
    %y = arith.addf %c, %p : f32
    linalg.yield %y : f32 } -> tensor<2x6xf32>
  return %r : tensor<2x6xf32>
}
