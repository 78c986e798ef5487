// test: opt --passes merge-equal-arguments,remove-dead-arguments
// %a and %b feed each other and stay equal. %c starts like them and %d steps like them.
// CHECK-LABEL: @counters
// CHECK: scf.for {{.*}} -> (i32, i32, i32) {
func.func @counters(%start: i32, %other: i32, %trips: index) -> (i32, i32, i32, i32) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %last:4 = scf.for %i = %zero to %trips step %one iter_args(%a = %start, %b = %start, %c = %start, %d = %other)
      -> (i32, i32, i32, i32) {
    %next_a = arith.addi %b, %start : i32
    %next_b = arith.addi %a, %start : i32
    %next_c = arith.addi %d, %start : i32
    %next_d = arith.addi %d, %start : i32
    scf.yield %next_a, %next_b, %next_c, %next_d : i32, i32, i32, i32
  }
  return %last#0, %last#1, %last#2, %last#3 : i32, i32, i32, i32
}

// The difference takes three trips to reach %a.
// CHECK-LABEL: @queue
// CHECK: scf.for {{.*}} -> (i32, i32, i32) {
func.func @queue(%start: i32, %other: i32, %trips: index) -> i32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %last:3 = scf.for %i = %zero to %trips step %one iter_args(%a = %start, %b = %start, %c = %start) -> (i32, i32, i32) {
    scf.yield %b, %c, %other : i32, i32, i32
  }
  return %last#0 : i32
}
