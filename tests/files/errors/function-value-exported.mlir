// test: build --emit llvm-ir
func.func private @positive(%ok: i1) {
  cf.assert %ok, "not positive"
  return
}
// expected-warning @+1 {{external code must not call this function}}
func.func @apply(%f: (i1) -> (), %ok: i1) {
  func.call_indirect %f(%ok) : (i1) -> ()
  return
}
func.func @check(%ok: i1) {
  %f = func.constant @positive : (i1) -> ()
  func.call @apply(%f, %ok) : ((i1) -> (), i1) -> ()
  return
}
