// The coroutine hands out a token that it awaits, and another task sets it.
// test: MLIRC_THREADS=1 run
// test: run
// output: 42
func.func private @answer() -> (!async.token, !async.value<i32>) {
  %go_on = async.runtime.create : !async.token
  %output = async.runtime.create : !async.value<i32>
  %id = async.coro.id
  %self = async.coro.begin %id
  %first = async.coro.save %self
  async.runtime.await_and_resume %go_on, %self : !async.token
  async.coro.suspend %first, ^out, ^started, ^cleanup
^started:
  %c42 = arith.constant 42 : i32
  async.runtime.store %c42, %output : !async.value<i32>
  async.runtime.set_available %output : !async.value<i32>
  cf.br ^cleanup
^cleanup:
  async.coro.free %id, %self
  cf.br ^out
^out:
  async.coro.end %self
  return %go_on, %output : !async.token, !async.value<i32>
}
func.func @main() {
  %go_on, %output = func.call @answer() : () -> (!async.token, !async.value<i32>)
  %task = async.execute {
    async.runtime.set_available %go_on : !async.token
    async.yield
  }
  async.runtime.await %output : !async.value<i32>
  %x = async.runtime.load %output : !async.value<i32>
  vector.print %x : i32
  return
}
