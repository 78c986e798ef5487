// Fibonacci numbers as powers of the matrix [[1, 1], [1, 0]], on tensors of 128-bit integers.
// There is no buffer in sight: mlirc places and frees them. The result of `main` is printed.
// test: run
// output: 2880067194370816120
!matrix = tensor<2x2xi128>

func.func private @times(%a: !matrix, %b: !matrix) -> !matrix {
  %zeros = arith.constant dense<0> : !matrix
  %product = linalg.matmul ins(%a, %b : !matrix, !matrix) outs(%zeros : !matrix) -> !matrix
  return %product : !matrix
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 90 : index
  %step = arith.constant dense<[[1, 1], [1, 0]]> : !matrix
  %power = scf.for %i = %c1 to %n step %c1 iter_args(%so_far = %step) -> !matrix {
    %next = func.call @times(%so_far, %step) : (!matrix, !matrix) -> !matrix
    scf.yield %next : !matrix
  }
  %wide = tensor.extract %power[%c0, %c1] : !matrix
  %fibonacci = arith.trunci %wide : i128 to i64
  return %fibonacci : i64
}
