// A callee that can fail returns a buffer of its frame, which nothing may free, and a constant.
// test: run --arena
// output: 7
// output: 2
func.func private @pair(%at: index) -> (tensor<100xi32>, tensor<2xi32>) attributes {no_inline} {
  %seven = arith.constant 7 : i32
  %ones = arith.constant dense<1> : tensor<100xi32>
  %table = arith.constant dense<[1, 2]> : tensor<2xi32>
  %updated = tensor.insert %seven into %ones[%at] : tensor<100xi32>
  return %updated, %table : tensor<100xi32>, tensor<2xi32>
}

func.func @main() {
  %one = arith.constant 1 : index
  %updated, %table = func.call @pair(%one) : (index) -> (tensor<100xi32>, tensor<2xi32>)
  %x = tensor.extract %updated[%one] : tensor<100xi32>
  %y = tensor.extract %table[%one] : tensor<2xi32>
  vector.print %x : i32
  vector.print %y : i32
  return
}
