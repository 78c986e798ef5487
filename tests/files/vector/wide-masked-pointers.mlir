// A masked access that becomes a loop may move pointers.
// This file is not valid in MLIR 22.
// test: run
// test: run -O0
// output: ( 1, 1, 0 )
func.func @f(%m: memref<?x!llvm.ptr>, %n: index, %k: vector<200xi1>) {
  %v = vector.load %m[%n] : memref<?x!llvm.ptr>, vector<200x!llvm.ptr>
  %c0 = arith.constant 0 : index
  vector.maskedstore %m[%c0], %k, %v : memref<?x!llvm.ptr>, vector<200xi1>, vector<200x!llvm.ptr>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c200 = arith.constant 200 : index
  %c400 = arith.constant 400 : index
  %pointers = memref.alloca(%c400) : memref<?x!llvm.ptr>
  affine.for %i = 0 to 400 {
    %row = arith.divui %i, %c200 : index
    %number = arith.index_cast %row : index to i64
    %pointer = llvm.inttoptr %number : i64 to !llvm.ptr
    memref.store %pointer, %pointers[%i] : memref<?x!llvm.ptr>
  }
  %two = vector.create_mask %c2 : vector<200xi1>
  call @f(%pointers, %c200, %two) : (memref<?x!llvm.ptr>, index, vector<200xi1>) -> ()
  %first = vector.load %pointers[%c0] : memref<?x!llvm.ptr>, vector<3x!llvm.ptr>
  %numbers = llvm.ptrtoint %first : vector<3x!llvm.ptr> to vector<3xi64>
  vector.print %numbers : vector<3xi64>
  return
}
