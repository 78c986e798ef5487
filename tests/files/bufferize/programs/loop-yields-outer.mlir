// test: run
// The loop yields a tensor from outside itself, and the next trip writes to what it was given.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i10 = arith.constant 10 : i32
  %start = func.call @ramp(%i1) : (i32) -> tensor<4xi32>
  %outer = func.call @ramp(%i10) : (i32) -> tensor<4xi32>
  %r = scf.for %k = %c0 to %c3 step %c1 iter_args(%t = %start) -> tensor<4xi32> {
    %u = tensor.insert %i0 into %t[%k] : tensor<4xi32>
    func.call @show(%u) : (tensor<4xi32>) -> ()
    scf.yield %outer : tensor<4xi32>
  }
  func.call @show(%r) : (tensor<4xi32>) -> ()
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

// output: 0
// output: 2
// output: 3
// output: 4
// output: 10
// output: 0
// output: 12
// output: 13
// output: 10
// output: 11
// output: 0
// output: 13
// output: 10
// output: 11
// output: 12
// output: 13
