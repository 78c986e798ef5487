// One result updates the state, and the other is the old state. See donated-and-returned.c.
// test: run donated-and-returned.c --arena
// output: status 0, state 11, old 1
func.func @step(%state: tensor<4xf32> {tf.aliasing_output = 0 : i32}, %x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %new = stablehlo.add %state, %x : tensor<4xf32>
  return %new, %state : tensor<4xf32>, tensor<4xf32>
}
