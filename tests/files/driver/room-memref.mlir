// test: run room-memref.c -O0
// A write to a memref reaches the caller, even if the memref is marked writable and overlaps another argument.
// output: 9
func.func @mark(%flags: memref<1xi32> {bufferization.writable = true}, %unread: tensor<1xi32>) {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9 : i32
  memref.store %nine, %flags[%c0] : memref<1xi32>
  return
}
