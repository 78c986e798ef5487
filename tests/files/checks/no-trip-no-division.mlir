// A test that is hoisted out of a loop computes nothing if the loop makes no trip.
// test: run
// test: run -O0
// output: 0
// output: 9
func.func @strided_sum(%t: tensor<?xi32>, %length: index, %trips: index) -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %sum = scf.for %i = %c0 to %trips step %c1 iter_args(%so_far = %zero) -> i32 {
    %stride = affine.apply affine_map<()[s0, s1] -> (s0 floordiv s1)>()[%length, %trips]
    %at = arith.muli %stride, %i : index
    %x = tensor.extract %t[%at] : tensor<?xi32>
    %next = arith.addi %so_far, %x : i32
    scf.yield %next : i32
  }
  return %sum : i32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %numbers = arith.constant dense<[2, 3, 7, 11]> : tensor<4xi32>
  %t = tensor.cast %numbers : tensor<4xi32> to tensor<?xi32>
  %none = call @strided_sum(%t, %c4, %c0) : (tensor<?xi32>, index, index) -> i32
  vector.print %none : i32
  %some = call @strided_sum(%t, %c4, %c2) : (tensor<?xi32>, index, index) -> i32
  vector.print %some : i32
  return
}
