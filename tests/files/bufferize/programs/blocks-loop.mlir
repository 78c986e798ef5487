// test: run
// A loop made of blocks carries the current tensor and the one from the trip before.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %start = func.call @ramp(%i1) : (i32) -> tensor<4xi32>
  cf.br ^head(%c0, %start, %start : index, tensor<4xi32>, tensor<4xi32>)
^head(%k: index, %now: tensor<4xi32>, %before: tensor<4xi32>):
  %more = arith.cmpi ult, %k, %c3 : index
  cf.cond_br %more, ^body, ^exit
^body:
  %u = tensor.insert %i0 into %now[%k] : tensor<4xi32>
  %next = arith.addi %k, %c1 : index
  cf.br ^head(%next, %u, %now : index, tensor<4xi32>, tensor<4xi32>)
^exit:
  func.call @show(%now) : (tensor<4xi32>) -> ()
  func.call @show(%before) : (tensor<4xi32>) -> ()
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
// output: 0
// output: 0
// output: 4
// output: 0
// output: 0
// output: 3
// output: 4
