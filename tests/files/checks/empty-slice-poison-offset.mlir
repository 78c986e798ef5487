// The offset of an empty slice is not tested.
// test: run --input 0 --input 0
// output: 0
func.func @main(%n: index, %k: index) {
  %c0 = arith.constant 0 : index
  %o = arith.constant 1 : i32
  %t = tensor.splat %o[%n] : tensor<?xi32>
  %m = ub.poison : index
  %s = tensor.extract_slice %t[%m][%k][1] : tensor<?xi32> to tensor<?xi32>
  %d = tensor.dim %s, %c0 : tensor<?xi32>
  vector.print %d : index
  return
}
