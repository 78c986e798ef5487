// test: run
// Slices that run backwards or stand still.
// output: tensor<4xi32>
// output: [10, 10, 10, 10]
// output: tensor<4xi32>
// output: [9, 4, 4, 4]
func.func @main() -> (tensor<4xi32>, tensor<4xi32>) {
  %k = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %t = arith.addi %k, %k : tensor<4xi32>
  %s = tensor.extract_slice %t[3] [4] [-1] : tensor<4xi32> to tensor<4xi32>
  %r = linalg.add ins(%s, %t : tensor<4xi32>, tensor<4xi32>) outs(%t : tensor<4xi32>) -> tensor<4xi32>
  %u = arith.muli %k, %k : tensor<4xi32>
  %z = tensor.extract_slice %u[1] [4] [0] : tensor<4xi32> to tensor<4xi32>
  %c0 = arith.constant 0 : index
  %i9 = arith.constant 9 : i32
  %w = tensor.insert %i9 into %z[%c0] : tensor<4xi32>
  return %r, %w : tensor<4xi32>, tensor<4xi32>
}
