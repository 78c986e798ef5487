// test: run
// output: 4
// output: -7 is below 0
func.func private @checked(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %limit = arith.constant 0 : index
  %is_negative = arith.cmpi slt, %x, %zero : i32
  scf.if %is_negative {
    eh.raise %x, "{} is below {}"(%x, %limit : i32, index)
  }
  return %x : i32
}

func.func private @try(%f: (i32) -> i32, %x: i32) {
  eh.invoke %f(%x) label ^ok ^failed : (i32) -> i32
^ok(%result: i32):
  vector.print %result : i32
  return
^failed(%error: !eh.error):
  eh.print %error
  return
}

func.func @main() {
  %f = func.constant @checked : (i32) -> i32
  %good = arith.constant 4 : i32
  %bad = arith.constant -7 : i32
  func.call @try(%f, %good) : ((i32) -> i32, i32) -> ()
  func.call @try(%f, %bad) : ((i32) -> i32, i32) -> ()
  return
}
