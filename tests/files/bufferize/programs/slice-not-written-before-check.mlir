// test: run --checks
// A tensor is not computed in its slice before the bounds are checked.
// stderr: is out of bounds
// exit: 1
func.func private @put(%t: tensor<8xi32>, %x: tensor<4xi32>, %at: index) -> tensor<8xi32> attributes {no_inline} {
  %y = arith.addi %x, %x : tensor<4xi32>
  %r = tensor.insert_slice %y into %t[%at] [4] [1] : tensor<4xi32> into tensor<8xi32>
  return %r : tensor<8xi32>
}
func.func @main() -> tensor<8xi32> {
  %t = arith.constant dense<0> : tensor<8xi32>
  %x = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %at = arith.constant 1000000000000 : index
  %r = call @put(%t, %x, %at) : (tensor<8xi32>, tensor<4xi32>, index) -> tensor<8xi32>
  return %r : tensor<8xi32>
}
