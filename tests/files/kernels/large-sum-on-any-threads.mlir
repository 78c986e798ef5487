// test: MLIRC_THREADS=1 run -O2
// test: MLIRC_THREADS=3 run -O2
// 7 + 0 + 1 + ... + (n - 1), for a size that is split unevenly and one that is not split.
// output: 500002500010
// output: 4957
func.func private @total(%n: index) -> i64 attributes {no_inline} {
  %start = arith.constant dense<7> : tensor<i64>
  %empty = tensor.empty(%n) : tensor<?xi64>
  %sum = linalg.reduce ins(%empty : tensor<?xi64>) outs(%start : tensor<i64>) dimensions = [0] (%unused: i64, %so_far: i64) {
    %i = linalg.index 0 : index
    %term = arith.index_cast %i : index to i64
    %next = arith.addi %so_far, %term : i64
    linalg.yield %next : i64
  }
  %result = tensor.extract %sum[] : tensor<i64>
  return %result : i64
}

func.func @main() -> (i64, i64) {
  %many = arith.constant 1000003 : index
  %few = arith.constant 100 : index
  %large = call @total(%many) : (index) -> i64
  %small = call @total(%few) : (index) -> i64
  return %large, %small : i64, i64
}
