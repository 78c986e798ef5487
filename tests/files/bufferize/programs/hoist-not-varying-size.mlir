// test: run
// The temporary's size changes with the trip, and the guarded one's size is absurd whenever its loop does not run.
func.func private @guarded(%trips: index, %size: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i1 = arith.constant 1 : i32
  scf.for %k = %c0 to %trips step %c1 {
    %empty = tensor.empty(%size) : tensor<?xi32>
    %ones = linalg.fill ins(%i1 : i32) outs(%empty : tensor<?xi32>) -> tensor<?xi32>
    %total = func.call @sum(%ones) : (tensor<?xi32>) -> i32
    vector.print %total : i32
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %c100 = arith.constant 100 : index
  %c400 = arith.constant 400 : index
  %c2000000000 = arith.constant 2000000000 : index
  %i2 = arith.constant 2 : i32
  scf.for %n = %c0 to %c400 step %c100 {
    %empty = tensor.empty(%n) : tensor<?xi32>
    %twos = linalg.fill ins(%i2 : i32) outs(%empty : tensor<?xi32>) -> tensor<?xi32>
    %total = func.call @sum(%twos) : (tensor<?xi32>) -> i32
    vector.print %total : i32
  }
  func.call @guarded(%c2, %c5) : (index, index) -> ()
  func.call @guarded(%c0, %c2000000000) : (index, index) -> ()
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
// output: 200
// output: 400
// output: 600
// output: 5
// output: 5
