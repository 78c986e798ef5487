// A function value that becomes a pointer and a value again still widens its argument as its callee wants.
// test: run
// output: 200
func.func private @f(%x: i8 {llvm.zeroext}) -> i32 attributes {no_inline} {
  %y = arith.extui %x : i8 to i32
  return %y : i32
}
func.func @go(%p: !llvm.ptr, %x: i8) -> i32 attributes {no_inline} {
  %g = builtin.unrealized_conversion_cast %p : !llvm.ptr to (i8) -> i32
  %r = func.call_indirect %g(%x) : (i8) -> i32
  return %r : i32
}
func.func @main() {
  %f = func.constant @f : (i8) -> i32
  %p = builtin.unrealized_conversion_cast %f : (i8) -> i32 to !llvm.ptr
  %c = arith.constant 200 : i8
  %r = func.call @go(%p, %c) : (!llvm.ptr, i8) -> i32
  vector.print %r : i32
  return
}
