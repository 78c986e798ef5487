// test: run --interpret -O0
// test: run
// output: 120
// output: tensor<2x2xf32>
// output: [[1.500000, 2.000000],
// output:  [3.000000, 4.000000]]
func.func private @factorial(%n: i64) -> i64 {
  %one = arith.constant 1 : i64
  %is_last = arith.cmpi sle, %n, %one : i64
  %result = scf.if %is_last -> i64 {
    scf.yield %one : i64
  } else {
    %less = arith.subi %n, %one : i64
    %rest = func.call @factorial(%less) : (i64) -> i64
    %product = arith.muli %n, %rest : i64
    scf.yield %product : i64
  }
  return %result : i64
}

func.func @main() -> (i64, tensor<2x2xf32>) {
  %five = arith.constant 5 : i64
  %number = func.call @factorial(%five) : (i64) -> i64
  %table = arith.constant dense<[[1.5, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  return %number, %table : i64, tensor<2x2xf32>
}
