// @middle raises only in a handler that nothing can reach.
// test: run
// output: fine
func.func @harmless() {
  return
}
func.func @middle() {
  eh.invoke @harmless() label ^ok ^error : () -> ()
^error(%e: !eh.error):
  eh.rethrow %e
  return
^ok:
  return
}
func.func @main() {
  eh.invoke @middle() label ^ok ^error : () -> ()
^error(%e: !eh.error):
  return
^ok:
  vector.print str "fine\n"
  return
}
