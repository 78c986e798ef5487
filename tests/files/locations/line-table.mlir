// test: build -g -O0 --emit llvm-ir
// CHECK-DAG: !DIFile(filename: "sum.toy"
// CHECK-DAG: !DILocation(line: 71, column: 5
func.func @twice(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32 loc("sum.toy":71:5)
  return %y : i32 loc("sum.toy":72:1)
} loc("sum.toy":70:1)
