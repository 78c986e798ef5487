// test: run
// A tensor allocated in memory space 1 leaves a shape.assuming, and is copied for a conflicting write.
func.func private @run(%ok: i1, %k: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %i1 = arith.constant 1 : i32
  %i7 = arith.constant 7 : i32
  %w = shape.cstr_require %ok, "not ok"
  %t = shape.assuming %w -> (tensor<4xi32>) {
    %empty = bufferization.alloc_tensor() {memory_space = 1 : i64} : tensor<4xi32>
    %sevens = linalg.fill ins(%i7 : i32) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
    shape.assuming_yield %sevens : tensor<4xi32>
  }
  %u = tensor.insert %i1 into %t[%k] : tensor<4xi32>
  scf.for %j = %c0 to %c4 step %c1 {
    %old = tensor.extract %t[%j] : tensor<4xi32>
    %new = tensor.extract %u[%j] : tensor<4xi32>
    %difference = arith.subi %old, %new : i32
    vector.print %difference : i32
  }
  return
}

func.func @main() {
  %true = arith.constant true
  %c2 = arith.constant 2 : index
  func.call @run(%true, %c2) : (i1, index) -> ()
  return
}

// output: 0
// output: 0
// output: 6
// output: 0
