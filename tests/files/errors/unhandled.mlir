// test: run
// output: before
// exit: 1
// stderr: unhandled.mlir:8:3: error: 100% {} wrong
func.func @main() {
  %false = arith.constant false
  vector.print str "before\n"
  cf.assert %false, "100% {} wrong"
  vector.print str "after\n"
  return
}
