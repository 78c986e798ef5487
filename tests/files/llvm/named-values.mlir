// With -g, a debugger learns the names of arguments and values.
// test: build -O0 -g --emit llvm-ir
// CHECK-DAG: !DILocalVariable(name: "count", arg: 1
// CHECK-DAG: !DILocalVariable(name: "scale", arg: 2
// CHECK-DAG: !DILocalVariable(name: "i", scope
// CHECK-DAG: !DILocalVariable(name: "total", scope
func.func @sum(%count: index, %arg1: f32 loc("scale")) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = scf.for %i = %c0 to %count step %c1 iter_args(%sum = %arg1) -> f32 {
    %1 = arith.addf %sum, %arg1 : f32 loc("total"("sum.toy":3:5))
    scf.yield %1 : f32
  }
  return %0 : f32
}
