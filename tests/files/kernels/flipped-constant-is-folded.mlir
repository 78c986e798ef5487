// test: opt --passes canonicalize-generics,fold-constants
// CHECK: arith.constant dense<{{\[\[}}4, 1], [5, 2], [6, 3]]>
// CHECK-NOT: linalg.generic
func.func @flipped() -> tensor<3x2xi32> {
  %c1 = arith.constant 1 : index
  %weights = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %empty = tensor.empty() : tensor<3x2xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} outs(%empty : tensor<3x2xi32>) {
  ^bb0(%unused: i32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %back = arith.subi %c1, %j : index
    %element = tensor.extract %weights[%back, %i] : tensor<2x3xi32>
    linalg.yield %element : i32
  } -> tensor<3x2xi32>
  return %r : tensor<3x2xi32>
}
