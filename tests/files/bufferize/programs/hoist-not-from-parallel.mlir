// test: run
// Each iteration of scf.parallel needs a temporary of its own: a shared one would be a race.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c200 = arith.constant 200 : index
  %c5000 = arith.constant 5000 : index
  %i0 = arith.constant 0 : i32
  %total = scf.parallel (%k) = (%c0) to (%c200) step (%c1) init (%i0) -> i32 {
    %w = arith.index_cast %k : index to i32
    %empty = tensor.empty(%c5000) : tensor<?xi32>
    %filled = linalg.fill ins(%w : i32) outs(%empty : tensor<?xi32>) -> tensor<?xi32>
    %part = func.call @sum(%filled) : (tensor<?xi32>) -> i32
    scf.reduce(%part : i32) {
    ^bb0(%a: i32, %b: i32):
      %both = arith.addi %a, %b : i32
      scf.reduce.return %both : i32
    }
  }
  vector.print %total : i32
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

// output: 99500000
