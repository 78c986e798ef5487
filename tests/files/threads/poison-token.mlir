// A handle that is poison can be passed around.
// test: run --input 5
// output: 5
func.func @main(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %none = ub.poison : !async.token
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%before = %none) -> !async.token {
    %task = async.execute { async.yield }
    scf.yield %task : !async.token
  }
  async.await %last : !async.token
  vector.print %n : index
  return
}
