// test: run
// exit: 1
// stderr: list.toy:8:3: error: the list is empty
// stderr: queue.toy:41:17: note: called from here
func.func @main() {
  %ok = arith.constant false
  cf.assert %ok, "the list is empty" loc(#inlined)
  return
}
#pop = loc("pop"(fused[unknown, "-":0:0, "list.toy":8:3 to :9]))
#inlined = loc(callsite(#pop at "queue.toy":41:17))
