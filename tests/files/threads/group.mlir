// test: run
// Awaiting a group waits for every task that was added to it.
// output: ( 0, 1, 4, 9 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %squares = memref.alloc() : memref<4xindex>
  %group = async.create_group %c4 : !async.group
  scf.for %i = %c0 to %c4 step %c1 {
    %token, %value = async.execute -> !async.value<index> {
      %square = arith.muli %i, %i : index
      memref.store %square, %squares[%i] : memref<4xindex>
      async.yield %square : index
    }
    %rank = async.add_to_group %token, %group : !async.token
  }
  async.await_all %group
  %all = vector.load %squares[%c0] : memref<4xindex>, vector<4xindex>
  vector.print %all : vector<4xindex>
  memref.dealloc %squares : memref<4xindex>
  return
}
