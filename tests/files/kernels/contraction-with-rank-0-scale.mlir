// test: run
// output: 241
func.func @f(%a: tensor<8x8xf32>, %b: tensor<8x16xf32>, %s: tensor<f32>, %c: tensor<8x16xf32>) -> tensor<8x16xf32> attributes {no_inline} {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> ()>, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b, %s : tensor<8x8xf32>, tensor<8x16xf32>, tensor<f32>) outs(%c : tensor<8x16xf32>) {
  ^bb0(%x: f32, %y: f32, %scale: f32, %sum: f32):
    %scaled = arith.mulf %x, %scale : f32
    %product = arith.mulf %scaled, %y : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<8x16xf32>
  return %r : tensor<8x16xf32>
}
func.func @main() {
  %a = arith.constant dense<2.0> : tensor<8x8xf32>
  %b = arith.constant dense<3.0> : tensor<8x16xf32>
  %s = arith.constant dense<5.0> : tensor<f32>
  %c = arith.constant dense<1.0> : tensor<8x16xf32>
  %r = call @f(%a, %b, %s, %c) : (tensor<8x8xf32>, tensor<8x16xf32>, tensor<f32>, tensor<8x16xf32>) -> tensor<8x16xf32>
  %i = arith.constant 7 : index
  %v = tensor.extract %r[%i, %i] : tensor<8x16xf32>
  vector.print %v : f32
  return
}
