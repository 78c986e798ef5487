// test: run room-is-used.c --donate 0 -O0
// With one pointer for a donated argument and its result, the update is computed in place.
// output: 44
func.func private @peek()

func.func @step(%state: tensor<4xi32>, %x: tensor<4xi32>) -> tensor<4xi32> {
  %sum = arith.addi %state, %x : tensor<4xi32>
  call @peek() : () -> ()
  return %sum : tensor<4xi32>
}
