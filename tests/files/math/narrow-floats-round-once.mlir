// test: run
func.func @fused(%a: bf16, %b: bf16, %c: bf16) attributes {no_inline} {
  %by_math = math.fma %a, %b, %c : bf16
  %by_llvm = llvm.intr.fma(%a, %b, %c) : (bf16, bf16, bf16) -> bf16
  vector.print %by_math : bf16
  vector.print %by_llvm : bf16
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
  %signalling = arith.constant 0x7C05 : f16
  // output: ( -1019, 31749 )
  call @signs(%signalling) : (f16) -> ()
  return
}
