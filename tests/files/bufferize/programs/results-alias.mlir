// test: run
// A function returns its argument, and one new tensor twice; the three results are independent values, each freed once.
func.func @three(%t: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %i10 = arith.constant 10 : i32
  %new = func.call @ramp(%i10) : (i32) -> tensor<4xi32>
  return %t, %new, %new : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %t = func.call @ramp(%i1) : (i32) -> tensor<4xi32>
  %r:3 = func.call @three(%t) : (tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>)
  %a = tensor.insert %i0 into %r#0[%c0] : tensor<4xi32>
  %b = tensor.insert %i0 into %r#1[%c1] : tensor<4xi32>
  func.call @show(%a) : (tensor<4xi32>) -> ()
  func.call @show(%b) : (tensor<4xi32>) -> ()
  func.call @show(%r#2) : (tensor<4xi32>) -> ()
  func.call @show(%t) : (tensor<4xi32>) -> ()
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
// output: 12
// output: 13
// output: 1
// output: 2
// output: 3
// output: 4
