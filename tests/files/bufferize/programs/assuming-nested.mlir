// test: run
// Nested shape.assuming regions yield a new tensor, an outer one and a scalar; the outer one is then written and read.
func.func private @add(%a: tensor<?xi32>, %b: tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %sa = shape.shape_of %a : tensor<?xi32> -> tensor<1xindex>
  %sb = shape.shape_of %b : tensor<?xi32> -> tensor<1xindex>
  %equal = shape.cstr_eq %sa, %sb : tensor<1xindex>, tensor<1xindex>
  %r:3 = shape.assuming %equal -> (tensor<?xi32>, i32, tensor<?xi32>) {
    %n = tensor.dim %a, %c0 : tensor<?xi32>
    %some = arith.cmpi ugt, %n, %c2 : index
    %long = shape.cstr_require %some, "too short"
    %inner:2 = shape.assuming %long -> (i32, tensor<?xi32>) {
      %both = arith.addi %a, %b : tensor<?xi32>
      %v = tensor.extract %both[%c2] : tensor<?xi32>
      shape.assuming_yield %v, %both : i32, tensor<?xi32>
    }
    shape.assuming_yield %inner#1, %inner#0, %a : tensor<?xi32>, i32, tensor<?xi32>
  }
  %u = tensor.insert %r#1 into %r#2[%c0] : tensor<?xi32>
  func.call @show_all(%r#0) : (tensor<?xi32>) -> ()
  func.call @show_all(%u) : (tensor<?xi32>) -> ()
  func.call @show_all(%a) : (tensor<?xi32>) -> ()
  return
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %a = func.call @iota(%c3) : (index) -> tensor<?xi32>
  func.call @add(%a, %a) : (tensor<?xi32>, tensor<?xi32>) -> ()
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
// output: 2
// output: 4
// output: 4
// output: 1
// output: 2
// output: 0
// output: 1
// output: 2
