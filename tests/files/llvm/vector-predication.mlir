// test: run --input 3
func.func @main(%length: i32) {
  %values = arith.constant dense<[8, 6, 4, 2]> : vector<4xi32>
  %mask = arith.constant dense<[true, false, true, true]> : vector<4xi1>
  %start = arith.constant 100 : i32
  %squares = "llvm.intr.vp.mul"(%values, %values, %mask, %length) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %sum = "llvm.intr.vp.reduce.add"(%start, %squares, %mask, %length) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  vector.print %sum : i32 // output: 180
  return
}
