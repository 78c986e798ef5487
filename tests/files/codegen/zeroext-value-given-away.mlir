// The value is called by code that this module cannot see. See zeroext-value-given-away.c.
// test: run zeroext-value-given-away.c
// output: 200
func.func private @widen(%x: i8 {llvm.zeroext}) -> i32 {
  %wide = arith.extui %x : i8 to i32
  return %wide : i32
}
func.func private @apply((i8) -> i32) -> i32
func.func @main() {
  %function = constant @widen : (i8) -> i32
  %result = call @apply(%function) : ((i8) -> i32) -> i32
  vector.print %result : i32
  return
}
