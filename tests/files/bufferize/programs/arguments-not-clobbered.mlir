// test: run
// A callee's update does not reach its caller's tensor, nor its own other argument when both are the same tensor.
func.func @mix(%a: tensor<4xi32>, %b: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i9 = arith.constant 9 : i32
  %u = tensor.insert %i9 into %a[%c0] : tensor<4xi32>
  %v = tensor.extract %b[%c0] : tensor<4xi32>
  %w = tensor.insert %v into %u[%c1] : tensor<4xi32>
  return %w : tensor<4xi32>
}

func.func @main() {
  %i1 = arith.constant 1 : i32
  %t = func.call @ramp(%i1) : (i32) -> tensor<4xi32>
  %first = func.call @mix(%t, %t) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  func.call @show(%first) : (tensor<4xi32>) -> ()
  func.call @show(%t) : (tensor<4xi32>) -> ()
  %last = func.call @mix(%t, %t) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  func.call @show(%last) : (tensor<4xi32>) -> ()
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
// output: 1
// output: 3
// output: 4
// output: 1
// output: 2
// output: 3
// output: 4
// output: 9
// output: 1
// output: 3
// output: 4
