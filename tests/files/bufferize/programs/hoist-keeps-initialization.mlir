// test: run
// The temporary's allocation may leave the loop, but its fill must be repeated on each trip.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  scf.for %k = %c0 to %c3 step %c1 {
    %empty = tensor.empty() : tensor<4xi32>
    %zeros = linalg.fill ins(%i0 : i32) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
    %u = tensor.insert %i1 into %zeros[%k] : tensor<4xi32>
    func.call @show(%u) : (tensor<4xi32>) -> ()
  }
  return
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
// output: 0
// output: 0
// output: 0
// output: 0
// output: 1
// output: 0
// output: 0
// output: 0
// output: 0
// output: 1
// output: 0
