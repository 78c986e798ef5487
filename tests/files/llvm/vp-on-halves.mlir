// Each op gives what its twin without a mask does.
// test: run
// output: 2048
// output: 2048
// output: ( 31745, 32000 )
// output: ( 2050, 2050 )
// output: ( 2050, 2050 )
func.func @main() {
  %mask = arith.constant dense<true> : vector<2xi1>
  %n = arith.constant 2 : i32
  %ones = arith.constant dense<1.0> : vector<2xf16>
  %start = arith.constant 2048.0 : f16
  %vp_sum = "llvm.intr.vp.reduce.fadd"(%start, %ones, %mask, %n) : (f16, vector<2xf16>, vector<2xi1>, i32) -> f16
  %sum = "llvm.intr.vector.reduce.fadd"(%start, %ones) : (f16, vector<2xf16>) -> f16
  vector.print %vp_sum : f16
  vector.print %sum : f16
  %bits = arith.constant dense<[0x7C01, 0x7D00]> : vector<2xi16>
  %nans = llvm.bitcast %bits : vector<2xi16> to vector<2xf16>
  %chosen = "llvm.intr.vp.select"(%mask, %nans, %ones, %n) : (vector<2xi1>, vector<2xf16>, vector<2xf16>, i32) -> vector<2xf16>
  %chosen_bits = llvm.bitcast %chosen : vector<2xf16> to vector<2xi16>
  vector.print %chosen_bits : vector<2xi16>
  // 3 * 683 is a tie, which the tiny addend decides.
  %a = arith.constant dense<3.0> : vector<2xf16>
  %b = arith.constant dense<683.0> : vector<2xf16>
  %c = arith.constant dense<1.0e-6> : vector<2xf16>
  %vp_fused = "llvm.intr.vp.fma"(%a, %b, %c, %mask, %n) : (vector<2xf16>, vector<2xf16>, vector<2xf16>, vector<2xi1>, i32) -> vector<2xf16>
  %fused = llvm.intr.fma(%a, %b, %c) : (vector<2xf16>, vector<2xf16>, vector<2xf16>) -> vector<2xf16>
  vector.print %vp_fused : vector<2xf16>
  vector.print %fused : vector<2xf16>
  return
}
