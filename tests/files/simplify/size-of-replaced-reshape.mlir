// The size of the result is traced to the reshape before that is simplified.
// test: run --input 1
// output: 3
// output: 3
func.func @main(%flag: i1) {
  %x = arith.constant dense<[1, 2, 3, 4, 5, 6]> : tensor<6xi32>
  %shape = arith.constant dense<[2, 3]> : tensor<2xi64>
  %c1 = arith.constant 1 : index
  %r = scf.if %flag -> tensor<?x?xi32> {
    %m = tensor.reshape %x(%shape) : (tensor<6xi32>, tensor<2xi64>) -> tensor<?x?xi32>
    %v = arith.addi %m, %m : tensor<?x?xi32>
    %d = tensor.dim %v, %c1 : tensor<?x?xi32>
    vector.print %d : index
    scf.yield %v : tensor<?x?xi32>
  } else {
    %e = tensor.empty(%c1, %c1) : tensor<?x?xi32>
    scf.yield %e : tensor<?x?xi32>
  }
  %n = tensor.dim %r, %c1 : tensor<?x?xi32>
  vector.print %n : index
  return
}
