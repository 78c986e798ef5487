// Through f32, the first element would be rounded twice.
// test: run
// output: ( 15361, 16640 )
// output: ( 15361, 16640 )
func.func @main() {
  %mask = arith.constant dense<true> : vector<2xi1>
  %n = arith.constant 2 : i32
  %x = arith.constant dense<[1.00048828125001, 2.5]> : vector<2xf64>
  %y = "llvm.intr.vp.fptrunc"(%x, %mask, %n) : (vector<2xf64>, vector<2xi1>, i32) -> vector<2xf16>
  %z = llvm.fptrunc %x : vector<2xf64> to vector<2xf16>
  %a = llvm.bitcast %y : vector<2xf16> to vector<2xi16>
  %b = llvm.bitcast %z : vector<2xf16> to vector<2xi16>
  vector.print %a : vector<2xi16>
  vector.print %b : vector<2xi16>
  return
}
