// The divisor of the subscript is a constant to LLVM, but no number.
// test: run --input 3
// output: 7
memref.global "private" @table : memref<64xi32> = dense<7>
func.func @pick(%i: index) -> i32 attributes {no_inline} {
  %table = memref.get_global @table : memref<64xi32>
  %address = memref.extract_aligned_pointer_as_index %table : memref<64xi32> -> index
  %k = arith.remui %i, %address : index
  %value = memref.load %table[%k] : memref<64xi32>
  memref.store %value, %table[%i] : memref<64xi32>
  return %value : i32
}
func.func @main(%i: index) {
  %picked = call @pick(%i) : (index) -> i32
  vector.print %picked : i32
  return
}
// LLVM deletes this function, which is the last to be built.
func.func @outer(%x: i32) -> i32 {
  %square = func.call @square(%x) : (i32) -> i32
  return %square : i32
}
func.func private @square(%x: i32) -> i32 {
  %square = arith.muli %x, %x : i32
  return %square : i32
}
