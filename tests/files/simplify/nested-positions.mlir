// test: run
// The inner op's position is not the outer one's.
// output: tensor<3xindex>
// output: [20, 21, 22]
func.func @main() -> tensor<3xindex> {
  %c2 = arith.constant 2 : index
  %r = tensor.generate {
  ^bb0(%i: index):
    %inner = tensor.generate {
    ^bb0(%j: index):
      %ten = arith.constant 10 : index
      %x = arith.muli %j, %ten : index
      %y = arith.addi %x, %i : index
      tensor.yield %y : index
    } : tensor<3xindex>
    %e = tensor.extract %inner[%c2] : tensor<3xindex>
    tensor.yield %e : index
  } : tensor<3xindex>
  return %r : tensor<3xindex>
}
