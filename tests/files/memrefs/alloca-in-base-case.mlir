// Only the last of the calls takes stack for the buffer.
// test: run --input 1000
// output: 1
// output: 97365729
func.func private @use(%buffer: memref<4096xi32>) attributes {no_inline} {
  %address = memref.extract_aligned_pointer_as_index %buffer : memref<4096xi32> -> index
  %zero = arith.constant 0 : index
  %seven = arith.constant 7 : i32
  memref.store %seven, %buffer[%zero] : memref<4096xi32>
  %is_set = arith.cmpi ne, %address, %zero : index
  vector.print %is_set : i1
  return
}
func.func private @down(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %is_last = arith.cmpi eq, %n, %zero : i32
  %result = scf.if %is_last -> i32 {
    %buffer = memref.alloca() : memref<4096xi32>
    func.call @use(%buffer) : (memref<4096xi32>) -> ()
    scf.yield %one : i32
  } else {
    %less = arith.subi %n, %one : i32
    %inner = func.call @down(%less) : (i32) -> i32
    %square = arith.muli %inner, %inner : i32
    %mixed = arith.xori %square, %n : i32
    scf.yield %mixed : i32
  }
  return %result : i32
}
func.func @main(%n: i32) {
  %result = call @down(%n) : (i32) -> i32
  vector.print %result : i32
  return
}
