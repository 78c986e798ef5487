// test: run
// 21 times %a and twice %b, which wraps in 4 bits and does not in 32.
func.func @sum_i4(%a: i4, %b: i4) -> i4 attributes {no_inline} {
  %s0 = arith.addi %a, %b : i4
  %s1 = arith.addi %s0, %a : i4
  %s2 = arith.addi %s1, %a : i4
  %s3 = arith.addi %s2, %a : i4
  %s4 = arith.addi %s3, %a : i4
  %s5 = arith.addi %s4, %a : i4
  %s6 = arith.addi %s5, %a : i4
  %s7 = arith.addi %s6, %a : i4
  %s8 = arith.addi %s7, %b : i4
  %s9 = arith.addi %s8, %a : i4
  %s10 = arith.addi %s9, %a : i4
  %s11 = arith.addi %s10, %a : i4
  %s12 = arith.addi %s11, %a : i4
  %s13 = arith.addi %s12, %a : i4
  %s14 = arith.addi %s13, %a : i4
  %s15 = arith.addi %s14, %a : i4
  %s16 = arith.addi %s15, %a : i4
  %s17 = arith.addi %s16, %a : i4
  %s18 = arith.addi %s17, %a : i4
  %s19 = arith.addi %s18, %a : i4
  %s20 = arith.addi %s19, %a : i4
  %s21 = arith.addi %s20, %a : i4
  return %s21 : i4
}
func.func @sum_i32(%a: i32, %b: i32) -> i32 attributes {no_inline} {
  %s0 = arith.addi %a, %b : i32
  %s1 = arith.addi %s0, %a : i32
  %s2 = arith.addi %s1, %a : i32
  %s3 = arith.addi %s2, %a : i32
  %s4 = arith.addi %s3, %a : i32
  %s5 = arith.addi %s4, %a : i32
  %s6 = arith.addi %s5, %a : i32
  %s7 = arith.addi %s6, %a : i32
  %s8 = arith.addi %s7, %b : i32
  %s9 = arith.addi %s8, %a : i32
  %s10 = arith.addi %s9, %a : i32
  %s11 = arith.addi %s10, %a : i32
  %s12 = arith.addi %s11, %a : i32
  %s13 = arith.addi %s12, %a : i32
  %s14 = arith.addi %s13, %a : i32
  %s15 = arith.addi %s14, %a : i32
  %s16 = arith.addi %s15, %a : i32
  %s17 = arith.addi %s16, %a : i32
  %s18 = arith.addi %s17, %a : i32
  %s19 = arith.addi %s18, %a : i32
  %s20 = arith.addi %s19, %a : i32
  %s21 = arith.addi %s20, %a : i32
  return %s21 : i32
}
func.func @main() {
  %three_i4 = arith.constant 3 : i4
  %two_i4 = arith.constant 2 : i4
  %of_i4 = call @sum_i4(%three_i4, %two_i4) : (i4, i4) -> i4
  // output: 3
  vector.print %of_i4 : i4
  %three_i32 = arith.constant 3 : i32
  %two_i32 = arith.constant 2 : i32
  %of_i32 = call @sum_i32(%three_i32, %two_i32) : (i32, i32) -> i32
  // output: 67
  vector.print %of_i32 : i32
  return
}
