// test: run
// Tasks outlive the trip that starts them, so each task's temporary stays inside it.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c100000 = arith.constant 100000 : index
  %parts = memref.alloc() : memref<4xi32>
  %group = async.create_group %c4 : !async.group
  scf.for %k = %c0 to %c4 step %c1 {
    %token = async.execute {
      %w = arith.index_cast %k : index to i32
      %empty = tensor.empty(%c100000) : tensor<?xi32>
      %filled = linalg.fill ins(%w : i32) outs(%empty : tensor<?xi32>) -> tensor<?xi32>
      %part = func.call @sum(%filled) : (tensor<?xi32>) -> i32
      memref.store %part, %parts[%k] : memref<4xi32>
      async.yield
    }
    %rank = async.add_to_group %token, %group : !async.token
  }
  async.await_all %group
  scf.for %k = %c0 to %c4 step %c1 {
    %v = memref.load %parts[%k] : memref<4xi32>
    vector.print %v : i32
  }
  memref.dealloc %parts : memref<4xi32>
  return
}

func.func private @sum(%t: tensor<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%s = %i0) -> i32 {
    %v = tensor.extract %t[%k] : tensor<?xi32>
    %next = arith.addi %s, %v : i32
    scf.yield %next : i32
  }
  return %r : i32
}

// output: 0
// output: 100000
// output: 200000
// output: 300000
