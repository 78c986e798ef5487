// test: run
// The original is read after two different updates of it, so neither may happen in place.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i1 = arith.constant 1 : i32
  %i10 = arith.constant 10 : i32
  %i20 = arith.constant 20 : i32
  %i30 = arith.constant 30 : i32
  %t = func.call @ramp(%i1) : (i32) -> tensor<4xi32>
  %a = tensor.insert %i10 into %t[%c0] : tensor<4xi32>
  %b = tensor.insert %i20 into %t[%c1] : tensor<4xi32>
  %c = tensor.insert %i30 into %a[%c2] : tensor<4xi32>
  func.call @show(%t) : (tensor<4xi32>) -> ()
  func.call @show(%b) : (tensor<4xi32>) -> ()
  func.call @show(%c) : (tensor<4xi32>) -> ()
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

// output: 1
// output: 2
// output: 3
// output: 4
// output: 1
// output: 20
// output: 3
// output: 4
// output: 10
// output: 2
// output: 30
// output: 4
