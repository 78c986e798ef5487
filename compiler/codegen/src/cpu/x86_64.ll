; The levels of x86-64: 1 is x86-64-v3, 2 is x86-64-v4, and 3 adds AVX-512 VNNI.

define internal { i32, i32, i32, i32 } @cpuid(i32 %leaf) nounwind {
  %registers = call { i32, i32, i32, i32 } asm "cpuid", "={ax},={bx},={cx},={dx},0,2"(i32 %leaf, i32 0)
  ret { i32, i32, i32, i32 } %registers
}

define internal i32 @detect() nounwind {
  %highest = call { i32, i32, i32, i32 } @cpuid(i32 0)
  %leaves = extractvalue { i32, i32, i32, i32 } %highest, 0
  %has_leaf7 = icmp uge i32 %leaves, 7
  %leaf1 = call { i32, i32, i32, i32 } @cpuid(i32 1)
  %basic = extractvalue { i32, i32, i32, i32 } %leaf1, 2
  ; SSE3, SSSE3, FMA, CMPXCHG16B, SSE4.1, SSE4.2, MOVBE, POPCNT, OSXSAVE, AVX and F16C.
  %has_avx = call i1 @has_all(i32 %basic, i32 u0x38D83201)
  %goes_on = and i1 %has_leaf7, %has_avx
  br i1 %goes_on, label %extended, label %baseline

baseline:
  ret i32 0

extended:
  ; The system must save the registers, too.
  %saved = call i32 asm sideeffect "xgetbv", "={ax},{cx},~{dx}"(i32 0)
  %saves_ymm = call i1 @has_all(i32 %saved, i32 u0x06)
  %saves_zmm = call i1 @has_all(i32 %saved, i32 u0xE6)
  %leaf7 = call { i32, i32, i32, i32 } @cpuid(i32 7)
  %first = extractvalue { i32, i32, i32, i32 } %leaf7, 1
  %second = extractvalue { i32, i32, i32, i32 } %leaf7, 2
  %vendor_leaf = call { i32, i32, i32, i32 } @cpuid(i32 u0x80000001)
  %third = extractvalue { i32, i32, i32, i32 } %vendor_leaf, 2
  ; BMI1, AVX2 and BMI2; LAHF and LZCNT; AVX-512 F, DQ, CD, BW and VL.
  %has_avx2 = call i1 @has_all(i32 %first, i32 u0x128)
  %has_lzcnt = call i1 @has_all(i32 %third, i32 u0x21)
  %has_avx512 = call i1 @has_all(i32 %first, i32 u0xD0030000)
  %has_vnni = call i1 @has_all(i32 %second, i32 u0x800)
  %has_v3 = and i1 %has_avx2, %has_lzcnt
  %runs_v3 = and i1 %has_v3, %saves_ymm
  %runs_v4 = and i1 %has_avx512, %saves_zmm
  %from_v4 = select i1 %has_vnni, i32 3, i32 2
  %from_v3 = select i1 %runs_v4, i32 %from_v4, i32 1
  %level = select i1 %runs_v3, i32 %from_v3, i32 0
  ret i32 %level
}
