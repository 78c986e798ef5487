// A task that waits for a group to fill must not run, on its own stack, a task that waits for it.
// test: MLIRC_THREADS=2 run
// output: done
func.func private @usleep(i32) -> i32

func.func @main() {
  %c1 = arith.constant 1 : index
  %group = async.create_group %c1 : !async.group
  %waiter = async.execute {
    async.await_all %group
    async.yield
  }
  %follower = async.execute [%waiter] {
    async.yield
  }
  %pause = arith.constant 50000 : i32
  %status = func.call @usleep(%pause) : (i32) -> i32
  %member = async.execute {
    async.yield
  }
  %rank = async.add_to_group %member, %group : !async.token
  async.await %follower : !async.token
  vector.print str "done\n"
  return
}
