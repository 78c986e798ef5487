// test: run
// Two carried tensors start as one value and swap places on each trip; the loop runs 0, 1 and 5 times.
func.func private @fibonacci(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %t = func.call @ramp(%i1) : (i32) -> tensor<4xi32>
  %r:2 = scf.for %k = %c0 to %n step %c1 iter_args(%a = %t, %b = %t) -> (tensor<4xi32>, tensor<4xi32>) {
    %next = linalg.add ins(%a, %b : tensor<4xi32>, tensor<4xi32>) outs(%a : tensor<4xi32>) -> tensor<4xi32>
    scf.yield %b, %next : tensor<4xi32>, tensor<4xi32>
  }
  %u = tensor.insert %i0 into %r#0[%c3] : tensor<4xi32>
  func.call @show(%u) : (tensor<4xi32>) -> ()
  func.call @show(%r#1) : (tensor<4xi32>) -> ()
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  func.call @fibonacci(%c0) : (index) -> ()
  func.call @fibonacci(%c1) : (index) -> ()
  func.call @fibonacci(%c5) : (index) -> ()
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
// output: 0
// output: 1
// output: 2
// output: 3
// output: 4
// output: 1
// output: 2
// output: 3
// output: 0
// output: 2
// output: 4
// output: 6
// output: 8
// output: 8
// output: 16
// output: 24
// output: 0
// output: 13
// output: 26
// output: 39
// output: 52
