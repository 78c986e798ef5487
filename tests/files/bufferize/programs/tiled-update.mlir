// test: run
// Extract, update, insert in a loop, with a short last tile. Each tile adds an element of the loop's initial tensor.
func.func @main() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c7 = arith.constant 7 : index
  %i10 = arith.constant 10 : i32
  %start = func.call @iota(%c7) : (index) -> tensor<?xi32>
  %r = scf.for %k = %c1 to %c7 step %c4 iter_args(%t = %start) -> tensor<?xi32> {
    %size = affine.min affine_map<(k) -> (4, 7 - k)>(%k)
    %previous = arith.subi %k, %c1 : index
    %v = tensor.extract %start[%previous] : tensor<?xi32>
    %bias = arith.addi %v, %i10 : i32
    %tile = tensor.extract_slice %t[%k] [%size] [1] : tensor<?xi32> to tensor<?xi32>
    %raised = linalg.generic {indexing_maps = [affine_map<(k) -> (k)>], iterator_types = ["parallel"]} outs(%tile : tensor<?xi32>) {
    ^bb0(%x: i32):
      %y = arith.addi %x, %bias : i32
      linalg.yield %y : i32
    } -> tensor<?xi32>
    %u = tensor.insert_slice %raised into %t[%k] [%size] [1] : tensor<?xi32> into tensor<?xi32>
    scf.yield %u : tensor<?xi32>
  }
  func.call @show_all(%r) : (tensor<?xi32>) -> ()
  return
}

func.func private @iota(%n: index) -> tensor<?xi32> {
  %t = tensor.generate %n {
  ^bb0(%k: index):
    %v = arith.index_cast %k : index to i32
    tensor.yield %v : i32
  } : tensor<?xi32>
  return %t : tensor<?xi32>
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

// output: 0
// output: 11
// output: 12
// output: 13
// output: 14
// output: 19
// output: 20
