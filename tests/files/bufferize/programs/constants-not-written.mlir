// test: run
// A constant is updated inside a function and after being returned from one; the next call sees it unchanged, and it is never freed.
func.func private @table(%patch: i1, %k: index) -> tensor<4xi32> {
  %i0 = arith.constant 0 : i32
  %constant = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %r = scf.if %patch -> tensor<4xi32> {
    %u = tensor.insert %i0 into %constant[%k] : tensor<4xi32>
    scf.yield %u : tensor<4xi32>
  } else {
    scf.yield %constant : tensor<4xi32>
  }
  return %r : tensor<4xi32>
}

func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i9 = arith.constant 9 : i32
  scf.for %k = %c0 to %c2 step %c1 {
    %patched = func.call @table(%true, %k) : (i1, index) -> tensor<4xi32>
    func.call @show(%patched) : (tensor<4xi32>) -> ()
    %plain = func.call @table(%false, %k) : (i1, index) -> tensor<4xi32>
    %u = tensor.insert %i9 into %plain[%k] : tensor<4xi32>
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

// output: 0
// output: 2
// output: 3
// output: 4
// output: 9
// output: 2
// output: 3
// output: 4
// output: 1
// output: 0
// output: 3
// output: 4
// output: 1
// output: 9
// output: 3
// output: 4
