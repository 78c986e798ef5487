// test: run
// One branch writes and the other reads: no conflict, until the original is also read after the scf.if.
func.func private @alone(%write: i1) {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  %i9 = arith.constant 9 : i32
  %t = func.call @ramp(%i1) : (i32) -> tensor<4xi32>
  scf.if %write {
    %u = tensor.insert %i9 into %t[%c0] : tensor<4xi32>
    func.call @show(%u) : (tensor<4xi32>) -> ()
  } else {
    func.call @show(%t) : (tensor<4xi32>) -> ()
  }
  return
}

func.func private @read_later(%first: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %i5 = arith.constant 5 : i32
  %t = func.call @ramp(%i5) : (i32) -> tensor<4xi32>
  %r = scf.if %first -> tensor<4xi32> {
    %u = tensor.insert %i0 into %t[%c0] : tensor<4xi32>
    scf.yield %u : tensor<4xi32>
  } else {
    scf.yield %t : tensor<4xi32>
  }
  %s = tensor.insert %i0 into %r[%c1] : tensor<4xi32>
  func.call @show(%s) : (tensor<4xi32>) -> ()
  func.call @show(%t) : (tensor<4xi32>) -> ()
  return
}

func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  func.call @alone(%true) : (i1) -> ()
  func.call @alone(%false) : (i1) -> ()
  func.call @read_later(%true) : (i1) -> ()
  func.call @read_later(%false) : (i1) -> ()
  return
}

func.func private @ramp(%first: i32) -> tensor<4xi32> {
  %t = tensor.generate {
  ^bb0(%k: index):
    %w = arith.index_cast %k : index to i32
    %v = arith.addi %first, %w : i32
    tensor.yield %v : i32
  } : tensor<4xi32>
  return %t : tensor<4xi32>
}

func.func private @show(%t: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %k = %c0 to %c4 step %c1 {
    %v = tensor.extract %t[%k] : tensor<4xi32>
    vector.print %v : i32
  }
  return
}

// output: 9
// output: 2
// output: 3
// output: 4
// output: 1
// output: 2
// output: 3
// output: 4
// output: 0
// output: 0
// output: 7
// output: 8
// output: 5
// output: 6
// output: 7
// output: 8
// output: 5
// output: 0
// output: 7
// output: 8
// output: 5
// output: 6
// output: 7
// output: 8
