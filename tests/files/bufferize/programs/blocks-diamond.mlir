// test: run
// A block argument is a new tensor on one edge and a borrowed one on the other; it is written while the borrowed one is live.
func.func private @pick(%fresh: i1, %t: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %i10 = arith.constant 10 : i32
  cf.cond_br %fresh, ^make, ^join(%t : tensor<4xi32>)
^make:
  %new = func.call @ramp(%i10) : (i32) -> tensor<4xi32>
  cf.br ^join(%new : tensor<4xi32>)
^join(%chosen: tensor<4xi32>):
  %u = tensor.insert %i0 into %chosen[%c0] : tensor<4xi32>
  func.call @show(%u) : (tensor<4xi32>) -> ()
  func.call @show(%t) : (tensor<4xi32>) -> ()
  return
}

func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  %i1 = arith.constant 1 : i32
  %t = func.call @ramp(%i1) : (i32) -> tensor<4xi32>
  func.call @pick(%true, %t) : (i1, tensor<4xi32>) -> ()
  func.call @pick(%false, %t) : (i1, tensor<4xi32>) -> ()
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
// output: 11
// output: 12
// output: 13
// output: 1
// output: 2
// output: 3
// output: 4
// output: 0
// output: 2
// output: 3
// output: 4
// output: 1
// output: 2
// output: 3
// output: 4
