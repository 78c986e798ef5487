// test: run
// Each thread of scf.forall fills its own version of a tensor.empty from outside; the shared output's old value is read afterwards.
func.func @main() {
  %c200 = arith.constant 200 : index
  %c5000 = arith.constant 5000 : index
  %start = func.call @iota(%c200) : (index) -> tensor<?xi32>
  %empty = tensor.empty(%c5000) : tensor<?xi32>
  %r = scf.forall (%k) in (200) shared_outs(%out = %start) -> tensor<?xi32> {
    %w = arith.index_cast %k : index to i32
    %filled = linalg.fill ins(%w : i32) outs(%empty : tensor<?xi32>) -> tensor<?xi32>
    %part = func.call @sum(%filled) : (tensor<?xi32>) -> i32
    %one = tensor.from_elements %part : tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %one into %out[%k] [1] [1] : tensor<1xi32> into tensor<?xi32>
    }
  }
  %new = func.call @sum(%r) : (tensor<?xi32>) -> i32
  %old = func.call @sum(%start) : (tensor<?xi32>) -> i32
  vector.print %new : i32
  vector.print %old : i32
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

// output: 99500000
// output: 19900
