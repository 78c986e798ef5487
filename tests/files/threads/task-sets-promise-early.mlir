// A task answers through a promise, and then waits for a token that is set after the answer is read.
// test: MLIRC_THREADS=1 run
// test: run
// output: done
func.func @main() {
  %answered = async.runtime.create : !async.token
  %go_on = async.runtime.create : !async.token
  %task = async.execute {
    async.runtime.set_available %answered : !async.token
    async.await %go_on : !async.token
    async.yield
  }
  async.await %answered : !async.token
  async.runtime.set_available %go_on : !async.token
  async.await %task : !async.token
  vector.print str "done\n"
  return
}
