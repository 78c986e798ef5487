// test: run
// output: 1
// to_tensor takes the value at that point, also if the memref is then written through a pointer.
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%one : i32) outs(%a : memref<4xi32>)
  %i = memref.extract_aligned_pointer_as_index %a : memref<4xi32> -> index
  %j = arith.index_cast %i : index to i64
  %p = llvm.inttoptr %j : i64 to !llvm.ptr
  %old = bufferization.to_tensor %a : memref<4xi32> to tensor<4xi32>
  llvm.store %two, %p : i32, !llvm.ptr
  %v = tensor.extract %old[%c0] : tensor<4xi32>
  vector.print %v : i32
  memref.dealloc %a : memref<4xi32>
  return
}
