// test: run
// output: ( ( 1, 4 ), ( 2, 5 ), ( 3, 6 ) )
// output: ( ( 6, 6, 6 ), ( 15, 15, 15 ) )
// output: ( ( 5, 4, 3 ), ( 11, 10, 9 ) )
// output: ( ( 1, 3, 5 ), ( 4, 6, 8 ) )
#each = affine_map<(i, j) -> (i, j)>
func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %x = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %zeros = arith.constant dense<0> : tensor<2xi32>
  %wide = tensor.empty() : tensor<2x3xi32>
  %tall = tensor.empty() : tensor<3x2xi32>
  %flipped = linalg.transpose ins(%x : tensor<2x3xi32>) outs(%tall : tensor<3x2xi32>) permutation = [1, 0]
  %sums = linalg.reduce { arith.addi } ins(%x : tensor<2x3xi32>) outs(%zeros : tensor<2xi32>) dimensions = [1]
  %spread = linalg.broadcast ins(%sums : tensor<2xi32>) outs(%wide : tensor<2x3xi32>) dimensions = [1]
  %rest = linalg.map { arith.subi } ins(%spread, %x : tensor<2x3xi32>, tensor<2x3xi32>) outs(%wide : tensor<2x3xi32>)
  %shifted = linalg.generic {indexing_maps = [#each], iterator_types = ["parallel", "parallel"]} outs(%x : tensor<2x3xi32>) {
  ^bb0(%old: i32):
    %j = linalg.index 1 : index
    %column = arith.index_cast %j : index to i32
    %new = arith.addi %old, %column : i32
    linalg.yield %new : i32
  } -> tensor<2x3xi32>
  %0 = vector.transfer_read %flipped[%c0, %c0], %zero : tensor<3x2xi32>, vector<3x2xi32>
  %1 = vector.transfer_read %spread[%c0, %c0], %zero : tensor<2x3xi32>, vector<2x3xi32>
  %2 = vector.transfer_read %rest[%c0, %c0], %zero : tensor<2x3xi32>, vector<2x3xi32>
  %3 = vector.transfer_read %shifted[%c0, %c0], %zero : tensor<2x3xi32>, vector<2x3xi32>
  vector.print %0 : vector<3x2xi32>
  vector.print %1 : vector<2x3xi32>
  vector.print %2 : vector<2x3xi32>
  vector.print %3 : vector<2x3xi32>
  return
}
