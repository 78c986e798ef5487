// The call cannot see how its callee wants the argument widened.
// test: run --input 5
// output: 200
llvm.func @widen(%x: i8 {llvm.zeroext}) -> i32 attributes {no_inline} {
  %w = llvm.zext %x : i8 to i32
  llvm.return %w : i32
}
func.func @apply(%p: !llvm.ptr, %x: i8) -> i32 attributes {no_inline} {
  %f = builtin.unrealized_conversion_cast %p : !llvm.ptr to (i8) -> i32
  %r = func.call_indirect %f(%x) : (i8) -> i32
  return %r : i32
}
func.func @main(%n: index) {
  %p = llvm.mlir.addressof @widen : !llvm.ptr
  %t = arith.index_cast %n : index to i8
  %c = arith.constant 195 : i8
  %x = arith.addi %t, %c : i8
  %r = call @apply(%p, %x) : (!llvm.ptr, i8) -> i32
  vector.print %r : i32
  return
}
