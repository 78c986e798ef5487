// One function value can fail, so the other returns a status too.
// test: run
// output: 14
// output: refused
// output: 7
func.func private @double(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}
func.func private @refuse(%x: i32) -> i32 {
  eh.raise %x, "refused"
  return %x : i32
}
func.func @apply(%f: (i32) -> i32) {
  %c7 = arith.constant 7 : i32
  %y = call_indirect %f(%c7) : (i32) -> i32
  vector.print %y : i32
  return
}
func.func @main() {
  %double = constant @double : (i32) -> i32
  %refuse = constant @refuse : (i32) -> i32
  call @apply(%double) : ((i32) -> i32) -> ()
  eh.invoke @apply(%refuse) label ^ok ^error : ((i32) -> i32) -> ()
^ok:
  return
^error(%e: !eh.error):
  eh.print %e
  %code = eh.code %e : i32
  vector.print %code : i32
  return
}
