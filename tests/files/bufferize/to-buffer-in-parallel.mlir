// test: run
// output: 3
// An address leaves its block but not the parallel loop, so the copy is freed: `tests/tools/leaks.rs` runs this too.
func.func @main() {
  %c3 = arith.constant 3 : index
  %out = memref.alloca() : memref<4xi64>
  scf.forall (%i) in (4) {
    %number = arith.index_cast %i : index to i64
    %address = scf.execute_region -> index {
      %tensor = tensor.from_elements %number : tensor<1xi64>
      %buffer = bufferization.to_buffer %tensor : tensor<1xi64> to memref<1xi64>
      %start = memref.extract_aligned_pointer_as_index %buffer : memref<1xi64> -> index
      scf.yield %start : index
    }
    %bits = arith.index_cast %address : index to i64
    %pointer = llvm.inttoptr %bits : i64 to !llvm.ptr
    %read = llvm.load %pointer : !llvm.ptr -> i64
    memref.store %read, %out[%i] : memref<4xi64>
  }
  %last = memref.load %out[%c3] : memref<4xi64>
  vector.print %last : i64
  return
}
