// test: run
// A slice keeps its values when its source is updated, and the source keeps its values when a slice is.
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i9 = arith.constant 9 : i32
  %t = func.call @ramp(%i1) : (i32) -> tensor<4xi32>
  %middle = tensor.extract_slice %t[1] [%c2] [1] : tensor<4xi32> to tensor<?xi32>
  %u = tensor.insert %i9 into %t[%c1] : tensor<4xi32>
  func.call @show_all(%middle) : (tensor<?xi32>) -> ()
  %even = tensor.extract_slice %u[0] [%c2] [2] : tensor<4xi32> to tensor<?xi32>
  %zeros = linalg.fill ins(%i0 : i32) outs(%even : tensor<?xi32>) -> tensor<?xi32>
  func.call @show_all(%zeros) : (tensor<?xi32>) -> ()
  func.call @show(%u) : (tensor<4xi32>) -> ()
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

func.func private @show_all(%t: tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  scf.for %k = %c0 to %n step %c1 {
    %v = tensor.extract %t[%k] : tensor<?xi32>
    vector.print %v : i32
  }
  return
}

// output: 2
// output: 3
// output: 0
// output: 0
// output: 1
// output: 9
// output: 3
// output: 4
