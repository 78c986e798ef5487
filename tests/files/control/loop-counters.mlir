// A step past the end of the counter's type ends the loop, and an unsigned loop counts past the sign bit.
// test: run
// output: 3
// output: 100
// output: 0
func.func @main() {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %c50 = arith.constant 50 : i8
  %c100 = arith.constant 100 : i8
  %c127 = arith.constant 127 : i8
  %c200 = arith.constant 200 : i8
  %wide = scf.for %i = %c0 to %c127 step %c50 iter_args(%n = %c0) -> i8 : i8 {
    %next = arith.addi %n, %c1 : i8
    scf.yield %next : i8
  }
  %unsigned = scf.for unsigned %i = %c100 to %c200 step %c1 iter_args(%n = %c0) -> i8 : i8 {
    %next = arith.addi %n, %c1 : i8
    scf.yield %next : i8
  }
  %signed = scf.for %i = %c100 to %c200 step %c1 iter_args(%n = %c0) -> i8 : i8 {
    %next = arith.addi %n, %c1 : i8
    scf.yield %next : i8
  }
  vector.print %wide : i8
  vector.print %unsigned : i8
  vector.print %signed : i8
  return
}
