// test: run
func.func @count(%lower: index, %upper: index) attributes {no_inline} {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %step = arith.constant 4 : index
  %signed = scf.for %i = %lower to %upper step %step iter_args(%n = %zero) -> i32 {
    %next = arith.addi %n, %one : i32
    scf.yield %next : i32
  }
  %unsigned = scf.parallel unsigned (%i) = (%lower) to (%upper) step (%step) init (%zero) -> i32 {
    scf.reduce(%one : i32) {
    ^bb0(%a: i32, %b: i32):
      %sum = arith.addi %a, %b : i32
      scf.reduce.return %sum : i32
    }
  }
  %both = vector.from_elements %signed, %unsigned : vector<2xi32>
  vector.print %both : vector<2xi32>
  return
}

func.func @main() {
  %below = arith.constant 9223372036854775801 : index
  %top = arith.constant 9223372036854775807 : index
  %beyond = arith.constant -9223372036854775803 : index
  // output: ( 2, 2 )
  call @count(%below, %top) : (index, index) -> ()
  // output: ( 0, 3 )
  call @count(%below, %beyond) : (index, index) -> ()
  return
}
// This file is not valid in MLIR 22.
