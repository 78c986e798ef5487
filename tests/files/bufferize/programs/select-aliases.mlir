// test: run
// arith.select may alias either tensor, so writing its result conflicts with later reads of both.
func.func private @clear(%first: i1) {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i5 = arith.constant 5 : i32
  %a = func.call @ramp(%i1) : (i32) -> tensor<4xi32>
  %b = func.call @ramp(%i5) : (i32) -> tensor<4xi32>
  %chosen = arith.select %first, %a, %b : tensor<4xi32>
  %u = tensor.insert %i0 into %chosen[%c0] : tensor<4xi32>
  %both = arith.addi %a, %b : tensor<4xi32>
  %all = arith.addi %both, %u : tensor<4xi32>
  func.call @show(%all) : (tensor<4xi32>) -> ()
  return
}

func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  func.call @clear(%true) : (i1) -> ()
  func.call @clear(%false) : (i1) -> ()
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

// output: 6
// output: 10
// output: 13
// output: 16
// output: 6
// output: 14
// output: 17
// output: 20
