// test: run descriptors.c
// An offset is honoured, the stride of a dimension of size 1 does not count, and a transposed view is refused.
// output: 15
// output: 11
// stderr: argument #0 of @last has the stride 3 in dimension 1, but a tensor is dense
// exit: 1
func.func @last(%t: tensor<?x2xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %t, %c0 : tensor<?x2xi32>
  %row = arith.subi %rows, %c1 : index
  %x = tensor.extract %t[%row, %c1] : tensor<?x2xi32>
  return %x : i32
}
