// test: run
// A stride turns out to be 0, so that several elements lie in one place.
// output: tensor<3xi32>
// output: [9, 2, 2]
// output: tensor<3xi32>
// output: [9, 3, 4]
func.func private @f(%t: tensor<4xi32>, %s: index, %x: i32) -> tensor<3xi32> attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %u = tensor.extract_slice %t[1] [3] [%s] : tensor<4xi32> to tensor<3xi32>
  %r = tensor.insert %x into %u[%c0] : tensor<3xi32>
  return %r : tensor<3xi32>
}
func.func @main() -> (tensor<3xi32>, tensor<3xi32>) {
  %k = arith.constant dense<[1,2,3,4]> : tensor<4xi32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = arith.constant 9 : i32
  %r = call @f(%k, %c0, %x) : (tensor<4xi32>, index, i32) -> tensor<3xi32>
  %q = call @f(%k, %c1, %x) : (tensor<4xi32>, index, i32) -> tensor<3xi32>
  return %r, %q : tensor<3xi32>, tensor<3xi32>
}
