// The call cannot see how its callee wants the argument widened.
// test: run --input 200 --input 1
// output: 200
func.func private @g(%x: i8 {llvm.zeroext}) -> i32 attributes {no_inline} {
  %y = arith.extui %x : i8 to i32
  return %y : i32
}
func.func private @h(%x: i8 {llvm.zeroext}) -> i32 attributes {no_inline} {
  %y = arith.constant 0 : i32
  return %y : i32
}
func.func @main(%x: i8, %c: i1) {
  %g = func.constant @g : (i8) -> i32
  %h = func.constant @h : (i8) -> i32
  %f = arith.select %c, %g, %h : (i8) -> i32
  %r = func.call_indirect %f(%x) : (i8) -> i32
  vector.print %r : i32
  return
}
