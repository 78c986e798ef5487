// Half-lowered code: a coroutine awaits a token that its caller sets only afterwards.
// test: MLIRC_THREADS=1 run -O2
// test: MLIRC_THREADS=2 run
// output: 42
// output: 0
// output: 1
// output: 1
func.func private @twice(%input: !async.value<i32>) -> !async.value<i32> {
  %output = async.runtime.create : !async.value<i32>
  %id = async.coro.id
  %self = async.coro.begin %id
  %first = async.coro.save %self
  async.runtime.resume %self
  async.coro.suspend %first, ^out, ^started, ^cleanup
^started:
  %second = async.coro.save %self
  async.runtime.await_and_resume %input, %self : !async.value<i32>
  async.coro.suspend %second, ^out, ^ready, ^cleanup
^ready:
  %failed = async.runtime.is_error %input : !async.value<i32>
  cf.cond_br %failed, ^error, ^compute
^compute:
  %x = async.runtime.load %input : <i32>
  %y = arith.addi %x, %x : i32
  async.runtime.store %y, %output : !async.value<i32>
  async.runtime.set_available %output : !async.value<i32>
  cf.br ^cleanup
^error:
  async.runtime.set_error %output : !async.value<i32>
  cf.br ^cleanup
^cleanup:
  async.coro.free %id, %self
  cf.br ^out
^out:
  async.coro.end %self
  return %output : !async.value<i32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c21 = arith.constant 21 : i32
  %good = async.runtime.create : !async.value<i32>
  %bad = async.runtime.create : !async.value<i32>
  async.runtime.add_ref %good {count = 1 : i64} : !async.value<i32>
  %doubled = func.call @twice(%good) : (!async.value<i32>) -> !async.value<i32>
  %spoilt = func.call @twice(%bad) : (!async.value<i32>) -> !async.value<i32>
  async.runtime.store %c21, %good : !async.value<i32>
  async.runtime.set_available %good : !async.value<i32>
  async.runtime.drop_ref %good {count = 1 : i64} : !async.value<i32>
  async.runtime.set_error %bad : !async.value<i32>
  %group = async.runtime.create_group %c2 : !async.group
  %0 = async.runtime.add_to_group %doubled, %group : !async.value<i32>
  %1 = async.runtime.add_to_group %spoilt, %group : !async.value<i32>
  async.runtime.await %group : !async.group
  %answer = async.runtime.load %doubled : !async.value<i32>
  vector.print %answer : i32
  %one_failed = async.runtime.is_error %doubled : !async.value<i32>
  vector.print %one_failed : i1
  %any_failed = async.runtime.is_error %group : !async.group
  vector.print %any_failed : i1
  %threads = async.runtime.num_worker_threads : index
  %has_threads = arith.cmpi sgt, %threads, %c0 : index
  vector.print %has_threads : i1
  return
}
