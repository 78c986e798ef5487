; The levels of AArch64 under Linux: 1 has the dot-product instructions.

declare i64 @getauxval(i64) nounwind

define internal i32 @detect() nounwind {
  ; AT_HWCAP, and HWCAP_ASIMDDP in it.
  %capabilities = call i64 @getauxval(i64 16)
  %low = trunc i64 %capabilities to i32
  %has_dot_products = call i1 @has_all(i32 %low, i32 u0x100000)
  %level = zext i1 %has_dot_products to i32
  ret i32 %level
}
