// A task that the coroutine starts gives the answer, while the coroutine waits for its caller.
// test: MLIRC_THREADS=1 run
// test: run
// output: 42
func.func private @answer(%go_on: !async.token) -> !async.value<i32> {
  %output = async.runtime.create : !async.value<i32>
  %task = async.execute {
    %c42 = arith.constant 42 : i32
    async.runtime.store %c42, %output : !async.value<i32>
    async.runtime.set_available %output : !async.value<i32>
    async.yield
  }
  %id = async.coro.id
  %self = async.coro.begin %id
  %first = async.coro.save %self
  async.runtime.await_and_resume %go_on, %self : !async.token
  async.coro.suspend %first, ^out, ^cleanup, ^cleanup
^cleanup:
  async.coro.free %id, %self
  cf.br ^out
^out:
  async.coro.end %self
  return %output : !async.value<i32>
}
func.func @main() {
  %go_on = async.runtime.create : !async.token
  %output = func.call @answer(%go_on) : (!async.token) -> !async.value<i32>
  async.runtime.await %output : !async.value<i32>
  %x = async.runtime.load %output : !async.value<i32>
  vector.print %x : i32
  async.runtime.set_available %go_on : !async.token
  return
}
