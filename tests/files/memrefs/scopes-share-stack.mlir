// Together the buffers are larger than the stack.
// test: run
// output: 1
// output: 1
// output: 1
// output: 1
func.func private @use(%buffer: memref<786432xi32>) attributes {no_inline} {
  %address = memref.extract_aligned_pointer_as_index %buffer : memref<786432xi32> -> index
  %zero = arith.constant 0 : index
  %seven = arith.constant 7 : i32
  memref.store %seven, %buffer[%zero] : memref<786432xi32>
  %is_set = arith.cmpi ne, %address, %zero : index
  vector.print %is_set : i1
  return
}
func.func @main() {
  memref.alloca_scope {
    %buffer = memref.alloca() : memref<786432xi32>
    func.call @use(%buffer) : (memref<786432xi32>) -> ()
  }
  memref.alloca_scope {
    %buffer = memref.alloca() : memref<786432xi32>
    func.call @use(%buffer) : (memref<786432xi32>) -> ()
  }
  memref.alloca_scope {
    %buffer = memref.alloca() : memref<786432xi32>
    func.call @use(%buffer) : (memref<786432xi32>) -> ()
  }
  memref.alloca_scope {
    %buffer = memref.alloca() : memref<786432xi32>
    func.call @use(%buffer) : (memref<786432xi32>) -> ()
  }
  return
}
