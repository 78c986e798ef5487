// Counts the primes below a million in two tasks, and adds their counts in a third.
//
//     mlirc run examples/tasks.mlir
//
// test: run -O2
// output: 78498
func.func private @is_prime(%n: i32) -> i1 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  // The loop carries a divisor, and gives whether it got past the square root.
  %last, %is_prime = scf.while (%divisor = %two) : (i32) -> (i32, i1) {
    %square = arith.muli %divisor, %divisor : i32
    %is_past = arith.cmpi ugt, %square, %n : i32
    %is_within = arith.cmpi ule, %square, %n : i32
    %rest = arith.remui %n, %divisor : i32
    %leaves_rest = arith.cmpi ne, %rest, %zero : i32
    %goes_on = arith.andi %is_within, %leaves_rest : i1
    scf.condition(%goes_on) %divisor, %is_past : i32, i1
  } do {
  ^bb0(%tried: i32, %unused: i1):
    %next = arith.addi %tried, %one : i32
    scf.yield %next : i32
  }
  return %is_prime : i1
}

func.func private @start_counting(%from: i32, %to: i32) -> !async.value<i32> {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %token, %result = async.execute -> !async.value<i32> {
    %count = scf.for %n = %from to %to step %one iter_args(%so_far = %zero) -> i32 : i32 {
      %is_prime = func.call @is_prime(%n) : (i32) -> i1
      %found = arith.extui %is_prime : i1 to i32
      %next = arith.addi %so_far, %found : i32
      scf.yield %next : i32
    }
    async.yield %count : i32
  }
  return %result : !async.value<i32>
}

func.func @main() {
  %first = arith.constant 2 : i32
  %middle = arith.constant 600000 : i32
  %end = arith.constant 1000000 : i32
  %low = call @start_counting(%first, %middle) : (i32, i32) -> !async.value<i32>
  %high = call @start_counting(%middle, %end) : (i32, i32) -> !async.value<i32>
  // Inside the region, each !async.value<i32> is an i32.
  %token, %total = async.execute (%low as %a: !async.value<i32>, %high as %b: !async.value<i32>) -> !async.value<i32> {
    %sum = arith.addi %a, %b : i32
    async.yield %sum : i32
  }
  %primes = async.await %total : !async.value<i32>
  vector.print %primes : i32
  return
}
