// An integer whose whole bytes do not fill its slot is read and printed with its sign.
// test: run --input 5 --input 5 --input 5
// output: -5
// output: -5
// output: -5
// output: tensor<2xi24>
// output: [-5, 5]
// output: 5
// output: 5
// output: 5
func.func @main(%x: i24, %y: i48, %z: i20) -> (i24, i48, i20, tensor<2xi24>, i32, i64, i32) {
  %c = arith.constant -10 : i24
  %d = arith.constant -10 : i48
  %e = arith.constant -10 : i20
  %a = arith.addi %x, %c : i24
  %b = arith.addi %y, %d : i48
  %f = arith.addi %z, %e : i20
  %t = tensor.from_elements %a, %x : tensor<2xi24>
  %p = arith.extsi %x : i24 to i32
  %q = arith.extsi %y : i48 to i64
  %r = arith.extsi %z : i20 to i32
  return %a, %b, %f, %t, %p, %q, %r : i24, i48, i20, tensor<2xi24>, i32, i64, i32
}
