// test: run --entry answers --input 1 --input -2
// output: 1
// output: -2
// output: 0.500000
// output: vector<2xi32>
// output: [-2, -2]
func.func @answers(%flag: i1, %count: i32) -> (i1, i32, f64, vector<2xi32>) {
  %half = arith.constant 0.5 : f64
  %both = vector.broadcast %count : i32 to vector<2xi32>
  return %flag, %count, %half, %both : i1, i32, f64, vector<2xi32>
}

func.func @main() {
  return
}
