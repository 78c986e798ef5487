// test: run
func.func @fused(%a: bf16, %b: bf16, %c: bf16) attributes {no_inline} {
  %by_math = math.fma %a, %b, %c : bf16
  %by_llvm = llvm.intr.fma(%a, %b, %c) : (bf16, bf16, bf16) -> bf16
  vector.print %by_math : bf16
  vector.print %by_llvm : bf16
  return
}

func.func @fused_tf32(%a: tf32, %b: tf32, %c: tf32) attributes {no_inline} {
  %fused = math.fma %a, %b, %c : tf32
  %shown = arith.extf %fused : tf32 to f32
  vector.print %shown : f32
  return
}

func.func @signs(%x: f16) attributes {no_inline} {
  %negated = arith.negf %x : f16
  %size = math.absf %negated : f16
  %both = vector.from_elements %negated, %size : vector<2xf16>
  %bits = arith.bitcast %both : vector<2xf16> to vector<2xi16>
  vector.print %bits : vector<2xi16>
  return
}

func.func @main() {
  // 261 is a tie, which an addend far below the precision of f64 lifts.
  %a = arith.constant 29.0 : bf16
  %b = arith.constant 9.0 : bf16
  %c = arith.constant 1.0e-30 : bf16
  // output: 262
  // output: 262
  call @fused(%a, %b, %c) : (bf16, bf16, bf16) -> ()
  // In tf32, 2049 is a tie that rounds down and 2055 one that rounds up.
  %three = arith.constant 3.0 : tf32
  %low = arith.constant 683.0 : tf32
  %high = arith.constant 685.0 : tf32
  %more = arith.constant 1.0e-30 : tf32
  %less = arith.constant -1.0e-30 : tf32
  // output: 2050
  call @fused_tf32(%three, %low, %more) : (tf32, tf32, tf32) -> ()
  // output: 2054
  call @fused_tf32(%three, %high, %less) : (tf32, tf32, tf32) -> ()
  %signalling = arith.constant 0x7C05 : f16
  // output: ( -1019, 31749 )
  call @signs(%signalling) : (f16) -> ()
  return
}
