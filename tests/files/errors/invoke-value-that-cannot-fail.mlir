// No function value can fail here, so the invoke and the plain call must agree on the plain convention.
// test: run
// output: 16
func.func private @square(%x: i32) -> i32 {
  %y = arith.muli %x, %x : i32
  return %y : i32
}

func.func @main() {
  %f = func.constant @square : (i32) -> i32
  %two = arith.constant 2 : i32
  eh.invoke_indirect %f(%two) label ^ok ^failed : (i32) -> i32
^ok(%four: i32):
  %sixteen = func.call_indirect %f(%four) : (i32) -> i32
  vector.print %sixteen : i32
  return
^failed(%error: !eh.error):
  eh.print %error
  return
}
