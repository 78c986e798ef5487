// test: run
// The producer is written after its consumer.
// output: tensor<2x2xi32>
// output: [[2, 5],
// output:  [5, 8]]
func.func @main() -> tensor<2x2xi32> {
  %a = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %e = tensor.empty() : tensor<2x2xi32>
  cf.br ^first
^second:
  %s = linalg.add ins(%t, %a : tensor<2x2xi32>, tensor<2x2xi32>) outs(%e : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %s : tensor<2x2xi32>
^first:
  %t = linalg.transpose ins(%a : tensor<2x2xi32>) outs(%e : tensor<2x2xi32>) permutation = [1, 0]
  cf.br ^second
}
