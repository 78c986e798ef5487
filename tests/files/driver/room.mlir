// test: run room.c
// NAME_try gives the right results wherever their room is. See room.c.
// output: apart: 1 9 3 4 | 18 16 | 9 8
// output: in place: 1 9 3 4 | 18 16 | 9 8
// output: over the input: 1 9 3 4 | 18 16 | 9 8
// output: over the state: 1 9 3 4 | 18 16 | 9 8
// output: shifted: 1 9 3 4 | 18 16 | 9 8
// output: one array twice: 1 1 3 4 | 2 4 | 1 2
func.func @step(%state: tensor<4xi32> {bufferization.writable = true}, %x: tensor<2xi32>) -> (tensor<4xi32>, tensor<1x2xi32>, tensor<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = tensor.extract %x[%c0] : tensor<2xi32>
  %updated = tensor.insert %first into %state[%c1] : tensor<4xi32>
  %twice = arith.addi %x, %x : tensor<2xi32>
  %row = tensor.expand_shape %twice [[0, 1]] output_shape [1, 2] : tensor<2xi32> into tensor<1x2xi32>
  return %updated, %row, %x : tensor<4xi32>, tensor<1x2xi32>, tensor<2xi32>
}
