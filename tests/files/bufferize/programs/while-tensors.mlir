// test: run
// The first region turns one tensor into two, in another order; the second picks from both.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i1 = arith.constant 1 : i32
  %start = func.call @ramp(%i1) : (i32) -> tensor<4xi32>
  %r:3 = scf.while (%t = %start, %k = %c0) : (tensor<4xi32>, index) -> (index, tensor<4xi32>, tensor<4xi32>) {
    %doubled = arith.addi %t, %t : tensor<4xi32>
    %more = arith.cmpi ult, %k, %c2 : index
    scf.condition(%more) %k, %doubled, %t : index, tensor<4xi32>, tensor<4xi32>
  } do {
  ^bb0(%k: index, %new: tensor<4xi32>, %old: tensor<4xi32>):
    %v = tensor.extract %old[%k] : tensor<4xi32>
    %u = tensor.insert %v into %new[%k] : tensor<4xi32>
    %next = arith.addi %k, %c1 : index
    scf.yield %u, %next : tensor<4xi32>, index
  }
  func.call @show(%r#1) : (tensor<4xi32>) -> ()
  func.call @show(%r#2) : (tensor<4xi32>) -> ()
  func.call @show(%start) : (tensor<4xi32>) -> ()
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
// output: 8
// output: 24
// output: 32
// output: 2
// output: 4
// output: 12
// output: 16
// output: 1
// output: 2
// output: 3
// output: 4
