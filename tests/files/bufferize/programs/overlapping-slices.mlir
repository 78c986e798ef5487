// test: run
// A slice is inserted one place further on in its own source; then two halves change places.
func.func @main() {
  %i1 = arith.constant 1 : i32
  %i5 = arith.constant 5 : i32
  %t = func.call @ramp(%i1) : (i32) -> tensor<4xi32>
  %front = tensor.extract_slice %t[0] [3] [1] : tensor<4xi32> to tensor<3xi32>
  %shifted = tensor.insert_slice %front into %t[1] [3] [1] : tensor<3xi32> into tensor<4xi32>
  func.call @show(%shifted) : (tensor<4xi32>) -> ()
  %u = func.call @ramp(%i5) : (i32) -> tensor<4xi32>
  %low = tensor.extract_slice %u[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %high = tensor.extract_slice %u[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %half = tensor.insert_slice %high into %u[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %swapped = tensor.insert_slice %low into %half[2] [2] [1] : tensor<2xi32> into tensor<4xi32>
  func.call @show(%swapped) : (tensor<4xi32>) -> ()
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
// output: 1
// output: 2
// output: 3
// output: 7
// output: 8
// output: 5
// output: 6
