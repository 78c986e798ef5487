// More tasks than the queue holds await a token that their creator sets only afterwards.
// test: MLIRC_THREADS=1 run
// test: MLIRC_THREADS=2 run
// output: 300
func.func @main() -> i64 {
  %zero = arith.constant 0 : index
  %step = arith.constant 1 : index
  %count = arith.constant 300 : index
  %none = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %total = memref.alloc() : memref<i64>
  memref.store %none, %total[] : memref<i64>
  %gate = async.runtime.create : !async.token
  %group = async.create_group %count : !async.group
  scf.for %i = %zero to %count step %step {
    %task = async.execute [%gate] {
      %old = memref.atomic_rmw addi %one, %total[] : (i64, memref<i64>) -> i64
      async.yield
    }
    %rank = async.add_to_group %task, %group : !async.token
  }
  async.runtime.set_available %gate : !async.token
  async.await_all %group
  %sum = memref.load %total[] : memref<i64>
  memref.dealloc %total : memref<i64>
  return %sum : i64
}
