// C widens an argument by the sign of its type, so that must be the one that the function counts on.
// test: build --emit header
// CHECK: uint16_t _mlir_ciface_widen(uint8_t arg0, int8_t arg1);
func.func @widen(%x: i8 {llvm.zeroext}, %y: i8) -> (i16 {llvm.zeroext}) {
  %wide = arith.extui %x : i8 to i16
  return %wide : i16
}
// CHECK: @widen_bit
// CHECK-NEXT: C cannot spell
func.func @widen_bit(%x: i1 {llvm.signext}) -> i32 {
  %wide = arith.extsi %x : i1 to i32
  return %wide : i32
}
