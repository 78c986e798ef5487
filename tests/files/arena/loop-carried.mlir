// A buffer that is made in a loop, here by a callee, must not take the place of those from earlier rounds.
// test: run --arena
// output: 89
// output: 55
func.func private @add(%a: tensor<100xi32>, %b: tensor<100xi32>) -> tensor<100xi32> attributes {no_inline} {
  %sum = tensor.generate {
  ^bb0(%at: index):
    %last = arith.constant 99 : index
    %mirrored = arith.subi %last, %at : index
    %x = tensor.extract %a[%mirrored] : tensor<100xi32>
    %y = tensor.extract %b[%mirrored] : tensor<100xi32>
    %z = arith.addi %x, %y : i32
    tensor.yield %z : i32
  } : tensor<100xi32>
  return %sum : tensor<100xi32>
}

func.func @main() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %rounds = arith.constant 9 : index
  %ones = arith.constant dense<1> : tensor<100xi32>
  %newer, %older = scf.for %round = %zero to %rounds step %one iter_args(%a = %ones, %b = %ones)
      -> (tensor<100xi32>, tensor<100xi32>) {
    %sum = func.call @add(%a, %b) : (tensor<100xi32>, tensor<100xi32>) -> tensor<100xi32>
    scf.yield %sum, %a : tensor<100xi32>, tensor<100xi32>
  }
  %x = tensor.extract %newer[%zero] : tensor<100xi32>
  %y = tensor.extract %older[%zero] : tensor<100xi32>
  vector.print %x : i32
  vector.print %y : i32
  return
}
