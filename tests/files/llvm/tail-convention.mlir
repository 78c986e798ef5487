// Under `tailcc`, a call that is marked `tail` takes no stack, even without optimisation.
// test: run
// output: 50000005000000
llvm.func tailcc @sum(%n: i64, %total: i64) -> i64 {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %is_done = llvm.icmp "eq" %n, %zero : i64
  llvm.cond_br %is_done, ^done, ^more
^done:
  llvm.return %total : i64
^more:
  %next = llvm.sub %n, %one : i64
  %grown = llvm.add %total, %n : i64
  %result = llvm.call tailcc tail @sum(%next, %grown) : (i64, i64) -> i64
  llvm.return %result : i64
}

func.func @main() {
  %n = arith.constant 10000000 : i64
  %zero = arith.constant 0 : i64
  %total = llvm.call tailcc @sum(%n, %zero) : (i64, i64) -> i64
  vector.print %total : i64
  return
}
