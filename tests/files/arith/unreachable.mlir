// test: run
// A branch that is never taken may end in ub.unreachable; a cast there and back is the value itself.
// output: 5
func.func @checked(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %positive = arith.cmpi sgt, %x, %zero : i32
  cf.cond_br %positive, ^fine, ^never
^fine:
  %signed = builtin.unrealized_conversion_cast %x : i32 to si32
  %back = builtin.unrealized_conversion_cast %signed : si32 to i32
  return %back : i32
^never:
  ub.unreachable
}

func.func @main() {
  %five = arith.constant 5 : i32
  %r = call @checked(%five) : (i32) -> i32
  vector.print %r : i32
  return
}
