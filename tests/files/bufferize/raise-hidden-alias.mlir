// Fusion must not move a read of a buffer past a write under a name that came from C, or from an integer in memory.
// test: run
// output: 4
// output: 4
// output: 4
!descriptor = !llvm.struct<(ptr, ptr, i64)>
llvm.func @memchr(!llvm.ptr, i32, i64) -> !llvm.ptr

func.func @given_back() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %nine = arith.constant 9 : i32
  %a = memref.alloc() : memref<64xi32>
  linalg.fill ins(%one : i32) outs(%a : memref<64xi32>)
  %start = memref.extract_aligned_pointer_as_index %a : memref<64xi32> -> index
  %address = arith.index_cast %start : index to i64
  %lent = llvm.inttoptr %address : i64 to !llvm.ptr
  %bytes = arith.constant 4 : i64
  %pointer = llvm.call @memchr(%lent, %one, %bytes) : (!llvm.ptr, i32, i64) -> !llvm.ptr
  %offset = arith.constant 0 : i64
  %blank = llvm.mlir.poison : !descriptor
  %allocated = llvm.insertvalue %pointer, %blank[0] : !descriptor
  %aligned = llvm.insertvalue %pointer, %allocated[1] : !descriptor
  %whole = llvm.insertvalue %offset, %aligned[2] : !descriptor
  %first = builtin.unrealized_conversion_cast %whole : !descriptor to memref<i32>
  %b = memref.alloc() : memref<64xi32>
  linalg.add ins(%a, %a : memref<64xi32>, memref<64xi32>) outs(%b : memref<64xi32>)
  memref.store %nine, %first[] : memref<i32>
  %c = memref.alloc() : memref<64xi32>
  linalg.mul ins(%b, %b : memref<64xi32>, memref<64xi32>) outs(%c : memref<64xi32>)
  %square = memref.load %c[%zero] : memref<64xi32>
  vector.print %square : i32
  memref.dealloc %a : memref<64xi32>
  memref.dealloc %b : memref<64xi32>
  memref.dealloc %c : memref<64xi32>
  return
}

func.func @loaded() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %nine = arith.constant 9 : i32
  %a = memref.alloc() : memref<64xi32>
  linalg.fill ins(%one : i32) outs(%a : memref<64xi32>)
  %start = memref.extract_aligned_pointer_as_index %a : memref<64xi32> -> index
  %address = arith.index_cast %start : index to i64
  %slots = memref.alloca() : memref<2xi64>
  memref.store %address, %slots[%zero] : memref<2xi64>
  %kept = memref.load %slots[%zero] : memref<2xi64>
  %pointer = llvm.inttoptr %kept : i64 to !llvm.ptr
  %offset = arith.constant 0 : i64
  %blank = llvm.mlir.poison : !descriptor
  %allocated = llvm.insertvalue %pointer, %blank[0] : !descriptor
  %aligned = llvm.insertvalue %pointer, %allocated[1] : !descriptor
  %whole = llvm.insertvalue %offset, %aligned[2] : !descriptor
  %first = builtin.unrealized_conversion_cast %whole : !descriptor to memref<i32>
  %b = memref.alloc() : memref<64xi32>
  linalg.add ins(%a, %a : memref<64xi32>, memref<64xi32>) outs(%b : memref<64xi32>)
  memref.store %nine, %first[] : memref<i32>
  %c = memref.alloc() : memref<64xi32>
  linalg.mul ins(%b, %b : memref<64xi32>, memref<64xi32>) outs(%c : memref<64xi32>)
  %square = memref.load %c[%zero] : memref<64xi32>
  vector.print %square : i32
  memref.dealloc %a : memref<64xi32>
  memref.dealloc %b : memref<64xi32>
  memref.dealloc %c : memref<64xi32>
  return
}

func.func @chosen() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %nine = arith.constant 9 : i32
  %a = memref.alloc() : memref<64xi32>
  linalg.fill ins(%one : i32) outs(%a : memref<64xi32>)
  %start = memref.extract_aligned_pointer_as_index %a : memref<64xi32> -> index
  %address = arith.index_cast %start : index to i64
  %slots = memref.alloca() : memref<2xi64>
  memref.store %address, %slots[%zero] : memref<2xi64>
  %kept = memref.load %slots[%zero] : memref<2xi64>
  %other = memref.alloca() : memref<i32>
  %other_start = memref.extract_aligned_pointer_as_index %other : memref<i32> -> index
  %other_address = arith.index_cast %other_start : index to i64
  %null = arith.constant 0 : i64
  %is_null = arith.cmpi eq, %kept, %null : i64
  %chosen = arith.select %is_null, %other_address, %kept : i64
  %pointer = llvm.inttoptr %chosen : i64 to !llvm.ptr
  %offset = arith.constant 0 : i64
  %blank = llvm.mlir.poison : !descriptor
  %allocated = llvm.insertvalue %pointer, %blank[0] : !descriptor
  %aligned = llvm.insertvalue %pointer, %allocated[1] : !descriptor
  %whole = llvm.insertvalue %offset, %aligned[2] : !descriptor
  %first = builtin.unrealized_conversion_cast %whole : !descriptor to memref<i32>
  %b = memref.alloc() : memref<64xi32>
  linalg.add ins(%a, %a : memref<64xi32>, memref<64xi32>) outs(%b : memref<64xi32>)
  memref.store %nine, %first[] : memref<i32>
  %c = memref.alloc() : memref<64xi32>
  linalg.mul ins(%b, %b : memref<64xi32>, memref<64xi32>) outs(%c : memref<64xi32>)
  %square = memref.load %c[%zero] : memref<64xi32>
  vector.print %square : i32
  memref.dealloc %a : memref<64xi32>
  memref.dealloc %b : memref<64xi32>
  memref.dealloc %c : memref<64xi32>
  return
}

func.func @main() {
  func.call @given_back() : () -> ()
  func.call @loaded() : () -> ()
  func.call @chosen() : () -> ()
  return
}
