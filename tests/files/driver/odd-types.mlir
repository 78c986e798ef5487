// Types that verify and that no op does much with.
// test: run
// output: 0
// output: 1
// output: 5
func.func private @pass(%x: tuple<i64, tensor<2xf32>, tuple<>>, %y: none) -> (tuple<i64, tensor<2xf32>, tuple<>>, none) {
  return %x, %y : tuple<i64, tensor<2xf32>, tuple<>>, none
}

func.func @narrow(%x: i32) -> i0 {
  %nothing = arith.trunci %x : i32 to i0
  return %nothing : i0
}

// expected-warning @+1 {{does not print its result of type tuple}}
func.func @main() -> (tuple<i64, tensor<2xf32>, tuple<>>, i64) {
  %odd = arith.constant 5 : i32
  %zero = arith.constant 0 : i0
  %nothing = call @narrow(%odd) : (i32) -> i0
  %wide = arith.extsi %nothing : i0 to i32
  vector.print %wide : i32
  %same = arith.cmpi eq, %nothing, %zero : i0
  vector.print %same : i1
  %x = ub.poison : tuple<i64, tensor<2xf32>, tuple<>>
  %y = ub.poison : none
  %both:2 = call @pass(%x, %y) : (tuple<i64, tensor<2xf32>, tuple<>>, none) -> (tuple<i64, tensor<2xf32>, tuple<>>, none)
  %five = arith.constant 5 : i64
  return %both#0, %five : tuple<i64, tensor<2xf32>, tuple<>>, i64
}
