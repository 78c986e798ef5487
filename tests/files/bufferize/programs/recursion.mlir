// test: run
// Each level updates its argument, recurses, and then reads its own version again.
func.func private @clear(%t: tensor<4xi32>, %k: index) -> tensor<4xi32> {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %i0 = arith.constant 0 : i32
  %end = arith.cmpi eq, %k, %c3 : index
  %r = scf.if %end -> tensor<4xi32> {
    scf.yield %t : tensor<4xi32>
  } else {
    %u = tensor.insert %i0 into %t[%k] : tensor<4xi32>
    %next = arith.addi %k, %c1 : index
    %below = func.call @clear(%u, %next) : (tensor<4xi32>, index) -> tensor<4xi32>
    %total = arith.addi %below, %t : tensor<4xi32>
    scf.yield %total : tensor<4xi32>
  }
  return %r : tensor<4xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  %t = func.call @ramp(%i1) : (i32) -> tensor<4xi32>
  %r = func.call @clear(%t, %c0) : (tensor<4xi32>, index) -> tensor<4xi32>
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

// output: 1
// output: 4
// output: 9
// output: 16
