// test: run
// The results' buffer types come from what is yielded: a strided view of an outer tensor, and a view that keeps an inner one alive.
func.func private @views(%t: tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %i0 = arith.constant 0 : i32
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  %enough = arith.cmpi uge, %n, %c6 : index
  %w = shape.cstr_require %enough, "too short"
  %odd, %tail = shape.assuming %w -> (tensor<?xi32>, tensor<?xi32>) {
    %a = tensor.extract_slice %t[1] [%c3] [2] : tensor<?xi32> to tensor<?xi32>
    %squares = arith.muli %t, %t : tensor<?xi32>
    %b = tensor.extract_slice %squares[4] [%c2] [1] : tensor<?xi32> to tensor<?xi32>
    shape.assuming_yield %a, %b : tensor<?xi32>, tensor<?xi32>
  }
  %u = tensor.insert %i0 into %t[%c3] : tensor<?xi32>
  func.call @show_all(%odd) : (tensor<?xi32>) -> ()
  func.call @show_all(%tail) : (tensor<?xi32>) -> ()
  %total = func.call @sum(%u) : (tensor<?xi32>) -> i32
  vector.print %total : i32
  return
}

func.func @main() {
  %c6 = arith.constant 6 : index
  %t = func.call @iota(%c6) : (index) -> tensor<?xi32>
  func.call @views(%t) : (tensor<?xi32>) -> ()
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

func.func private @sum(%t: tensor<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  %r = scf.for %k = %c0 to %n step %c1 iter_args(%s = %i0) -> i32 {
    %v = tensor.extract %t[%k] : tensor<?xi32>
    %next = arith.addi %s, %v : i32
    scf.yield %next : i32
  }
  return %r : i32
}

// output: 1
// output: 3
// output: 5
// output: 16
// output: 25
// output: 12
