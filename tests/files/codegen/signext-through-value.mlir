// The call cannot see that its callee wants four bits widened by their sign.
// test: run --input 29 --input 1
// output: -3
func.func private @g(%x: i4 {llvm.signext}) -> i32 attributes {no_inline} {
  %y = arith.extsi %x : i4 to i32
  return %y : i32
}
func.func private @h(%x: i4 {llvm.signext}) -> i32 attributes {no_inline} {
  %y = arith.constant 0 : i32
  return %y : i32
}
func.func @main(%w: i32, %c: i1) {
  %x = arith.trunci %w : i32 to i4
  %g = func.constant @g : (i4) -> i32
  %h = func.constant @h : (i4) -> i32
  %f = arith.select %c, %g, %h : (i4) -> i32
  %r = func.call_indirect %f(%x) : (i4) -> i32
  vector.print %r : i32
  return
}
