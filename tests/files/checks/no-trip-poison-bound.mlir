// The outer loop makes no trip, so the bound of the inner one is never used.
// test: run --input 0
// output: 0
func.func @f(%t: tensor<?xi32>, %n: index) -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %z = arith.constant 0 : i32
  %p = ub.poison : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %z) -> i32 {
    %s = scf.for %j = %c0 to %p step %c1 iter_args(%b = %a) -> i32 {
      %k = arith.addi %i, %j : index
      %x = tensor.extract %t[%k] : tensor<?xi32>
      %y = arith.addi %b, %x : i32
      scf.yield %y : i32
    }
    scf.yield %s : i32
  }
  return %r : i32
}
func.func @main(%n: index) {
  %o = arith.constant 1 : i32
  %t = tensor.splat %o[%n] : tensor<?xi32>
  %r = call @f(%t, %n) : (tensor<?xi32>, index) -> i32
  vector.print %r : i32
  return
}
