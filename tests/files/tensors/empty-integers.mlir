// A tensor of i0 holds only zeros.
// test: run
// test: run -O0
// output: 0
// output: 0
func.func @main() {
  %c0 = arith.constant 0 : index
  %t = arith.constant dense<[1,3]> : tensor<2xi8>
  %z = arith.trunci %t : tensor<2xi8> to tensor<2xi0>
  %s = tensor.extract %z[%c0] : tensor<2xi0>
  %se = arith.extui %s : i0 to i32
  vector.print %se : i32
  %e = arith.extui %z : tensor<2xi0> to tensor<2xi32>
  %v = tensor.extract %e[%c0] : tensor<2xi32>
  vector.print %v : i32
  return
}
