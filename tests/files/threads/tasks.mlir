// A long chain of tasks, a value that holds a value, and an error that waits for its await.
// test: MLIRC_THREADS=1 run
// test: MLIRC_THREADS=3 run
// output: 20000
// output: 40000
// output: started
// output: too large
async.func @double(%x: i32) -> !async.value<i32> {
  %limit = arith.constant 30000 : i32
  %is_small = arith.cmpi slt, %x, %limit : i32
  cf.assert %is_small, "too large"
  %y = arith.addi %x, %x : i32
  async.return %y : i32
}
func.func @work() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %length = arith.constant 20000 : i32
  %token, %nested = async.execute -> !async.value<!async.value<i32>> {
    %inner, %value = async.execute -> !async.value<i32> {
      async.yield %zero : i32
    }
    async.yield %value : !async.value<i32>
  }
  %first = async.await %nested : !async.value<!async.value<i32>>
  %last = scf.for %i = %zero to %length step %one iter_args(%link = %first) -> !async.value<i32> : i32 {
    %done, %next = async.execute (%link as %x: !async.value<i32>) -> !async.value<i32> {
      %y = arith.addi %x, %one : i32
      async.yield %y : i32
    }
    scf.yield %next : !async.value<i32>
  }
  %count = async.await %last : !async.value<i32>
  vector.print %count : i32
  %doubling = async.call @double(%count) : (i32) -> !async.value<i32>
  %doubled = async.await %doubling : !async.value<i32>
  vector.print %doubled : i32
  %failing = async.call @double(%doubled) : (i32) -> !async.value<i32>
  vector.print str "started\n"
  %never = async.await %failing : !async.value<i32>
  return
}
func.func @main() {
  eh.invoke @work() label ^ok ^error : () -> ()
^ok:
  return
^error(%e: !eh.error):
  eh.print %e
  return
}
