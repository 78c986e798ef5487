// test: run
// output: 0
// output: 1
// output: 5
// output: 7
// output: 1
// The buffer of a tensor lasts as long as any address that was taken from it.
func.func private @at(%address: index) -> i32 attributes {no_inline} {
  %a = arith.index_cast %address : index to i64
  %p = llvm.inttoptr %a : i64 to !llvm.ptr
  %v = llvm.load %p : !llvm.ptr -> i32
  return %v : i32
}
func.func private @through(%cell: !llvm.ptr) -> i32 attributes {no_inline} {
  %p = llvm.load %cell : !llvm.ptr -> !llvm.ptr
  %v = llvm.load %p : !llvm.ptr -> i32
  return %v : i32
}
func.func @show(%n: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %five = arith.constant 5 : i32
  %seven = arith.constant 7 : i32
  %start = tensor.splat %five[%n] : tensor<?xi32>
  %first = bufferization.to_buffer %start read_only : tensor<?xi32> to memref<?xi32>
  %origin = memref.extract_aligned_pointer_as_index %first : memref<?xi32> -> index
  // An address that leaves its trip.
  %last = scf.for %i = %c0 to %c2 step %c1 iter_args(%old = %origin) -> index {
    %x = arith.index_cast %i : index to i32
    %t = tensor.splat %x[%n] : tensor<?xi32>
    %m = bufferization.to_buffer %t : tensor<?xi32> to memref<?xi32>
    %a = memref.extract_aligned_pointer_as_index %m : memref<?xi32> -> index
    %v = func.call @at(%a) : (index) -> i32
    vector.print %v : i32
    scf.yield %a : index
  }
  %kept = call @at(%origin) : (index) -> i32
  vector.print %kept : i32
  // An address that is passed in a stack slot, as descriptors are to C.
  %t = tensor.splat %seven[%n] : tensor<?xi32>
  %m = bufferization.to_buffer %t read_only : tensor<?xi32> to memref<?xi32>
  %a = memref.extract_aligned_pointer_as_index %m : memref<?xi32> -> index
  %wide = arith.index_cast %a : index to i64
  %p = llvm.inttoptr %wide : i64 to !llvm.ptr
  %cell = llvm.alloca %five x !llvm.ptr : (i32) -> !llvm.ptr
  llvm.store %p, %cell : !llvm.ptr, !llvm.ptr
  %held = call @through(%cell) : (!llvm.ptr) -> i32
  vector.print %held : i32
  %latest = call @at(%last) : (index) -> i32
  vector.print %latest : i32
  return
}
func.func @main() {
  %n = arith.constant 9 : index
  call @show(%n) : (index) -> ()
  return
}
