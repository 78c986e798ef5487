// test: run
// The new tensor escapes through iter_args and is read while the next one is written, so one buffer cannot serve both.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %i1 = arith.constant 1 : i32
  %start = func.call @ramp(%i1) : (i32) -> tensor<4xi32>
  %r = scf.for %trip = %c0 to %c3 step %c1 iter_args(%t = %start) -> tensor<4xi32> {
    %empty = tensor.empty() : tensor<4xi32>
    %rotated = scf.for %k = %c0 to %c4 step %c1 iter_args(%partial = %empty) -> tensor<4xi32> {
      %after = arith.addi %k, %c1 : index
      %from = arith.remui %after, %c4 : index
      %v = tensor.extract %t[%from] : tensor<4xi32>
      %u = tensor.insert %v into %partial[%k] : tensor<4xi32>
      scf.yield %u : tensor<4xi32>
    }
    scf.yield %rotated : tensor<4xi32>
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

// output: 4
// output: 1
// output: 2
// output: 3
