// test: run
// A tensor of poison is an empty one.
// output: tensor<2xi32>
// output: [1, 1]
func.func @main() -> tensor<2xi32> {
  %p = ub.poison : tensor<2xi32>
  %x = arith.constant 1 : i32
  %r = linalg.fill ins(%x : i32) outs(%p : tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}
