// test: run
// One tensor is both input and destination, but is read at other positions than the one written.
func.func @main() {
  %i1 = arith.constant 1 : i32
  %t = func.call @ramp(%i1) : (i32) -> tensor<4xi32>
  %reversed = linalg.generic {indexing_maps = [affine_map<(k) -> (3 - k)>, affine_map<(k) -> (k)>], iterator_types = ["parallel"]}
      ins(%t : tensor<4xi32>) outs(%t : tensor<4xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<4xi32>
  func.call @show(%reversed) : (tensor<4xi32>) -> ()
  %u = func.call @ramp(%i1) : (i32) -> tensor<4xi32>
  %m = tensor.expand_shape %u [[0, 1]] output_shape [2, 2] : tensor<4xi32> into tensor<2x2xi32>
  %square = linalg.matmul ins(%m, %m : tensor<2x2xi32>, tensor<2x2xi32>) outs(%m : tensor<2x2xi32>) -> tensor<2x2xi32>
  %flat = tensor.collapse_shape %square [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  func.call @show(%flat) : (tensor<4xi32>) -> ()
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
// output: 3
// output: 2
// output: 1
// output: 8
// output: 12
// output: 18
// output: 26
