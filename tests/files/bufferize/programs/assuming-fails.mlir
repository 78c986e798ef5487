// test: run
// exit: 1
// Sizes 3 and 1 broadcast; 3 and 2 do not, so the second call stops the program before its region runs.
func.func private @combine(%a: tensor<?xi32>, %b: tensor<?xi32>) {
  %sa = shape.shape_of %a : tensor<?xi32> -> tensor<1xindex>
  %sb = shape.shape_of %b : tensor<?xi32> -> tensor<1xindex>
  %w = shape.cstr_broadcastable %sa, %sb : tensor<1xindex>, tensor<1xindex>
  shape.assuming %w {
    func.call @show_all(%b) : (tensor<?xi32>) -> ()
  }
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %three = func.call @iota(%c3) : (index) -> tensor<?xi32>
  %one = func.call @iota(%c1) : (index) -> tensor<?xi32>
  %two = func.call @iota(%c2) : (index) -> tensor<?xi32>
  func.call @combine(%three, %one) : (tensor<?xi32>, tensor<?xi32>) -> ()
  func.call @combine(%three, %two) : (tensor<?xi32>, tensor<?xi32>) -> ()
  vector.print str "not reached\n"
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
