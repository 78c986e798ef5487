// test: check
func.func @after(%go: i1, %x: i32) {
  // expected-error @+1 {{along the edge from region #0 to region #1: operand #0 has type i32, but argument #0 has type f32}}
  %r = scf.while (%a = %x) : (i32) -> i32 {
    scf.condition(%go) %a : i32
  } do {
  ^bb0(%b: f32):
    scf.yield %x : i32
  }
  return
}
func.func private @callee() -> i64
func.func @produced(%x: i32) {
  // expected-error @+1 {{produced value #0 has type i64, but block argument #0 has type i32}}
  eh.invoke @callee() label ^ok ^error : () -> i64
^ok(%result: i32):
  return
^error(%e: !eh.error):
  return
}
