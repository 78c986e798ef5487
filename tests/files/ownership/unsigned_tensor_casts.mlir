// test: run
// output: 2147483647
// output: 1500000000
// output: 4
// output: 0
// Lowering StableHLO to linalg leaves a cast wherever an unsigned tensor meets the signless ones that arith needs.
// The bits stay as they are.

func.func @halve(%words: tensor<4xui32>) -> tensor<4xui32> {
  %signless = builtin.unrealized_conversion_cast %words : tensor<4xui32> to tensor<4xi32>
  %two = arith.constant dense<2> : tensor<4xi32>
  %empty = tensor.empty() : tensor<4xi32>
  %halves = linalg.div_unsigned ins(%signless, %two : tensor<4xi32>, tensor<4xi32>) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  %unsigned = builtin.unrealized_conversion_cast %halves : tensor<4xi32> to tensor<4xui32>
  return %unsigned : tensor<4xui32>
}

func.func @main() {
  %words = arith.constant dense<[4294967295, 3000000000, 9, 0]> : tensor<4xui32>
  %halves = call @halve(%words) : (tensor<4xui32>) -> tensor<4xui32>
  affine.for %i = 0 to 4 {
    %half = tensor.extract %halves[%i] : tensor<4xui32>
    vector.print %half : ui32
  }
  return
}
