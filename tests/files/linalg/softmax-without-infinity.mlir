// The search for the largest value cannot start at -inf in this type.
// test: run
// output: tensor<1x2xf32>
// output: [[0.500000, 0.500000]]
func.func @main() -> tensor<1x2xf32> {
  %x = arith.constant dense<[[1.0, 1.0]]> : tensor<1x2xf8E4M3FN>
  %e = tensor.empty() : tensor<1x2xf8E4M3FN>
  %s = linalg.softmax dimension(1) ins(%x : tensor<1x2xf8E4M3FN>) outs(%e : tensor<1x2xf8E4M3FN>) -> tensor<1x2xf8E4M3FN>
  %f = arith.extf %s : tensor<1x2xf8E4M3FN> to tensor<1x2xf32>
  return %f : tensor<1x2xf32>
}
