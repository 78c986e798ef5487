// The body reaches one buffer in two ways.
// test: run
// output: 2
!descriptor = !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
func.func @describe(%m: memref<1000000xi32>) -> !descriptor attributes {no_inline} {
  %d = builtin.unrealized_conversion_cast %m : memref<1000000xi32> to !descriptor
  return %d : !descriptor
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.constant 1000000 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %buffer = memref.alloc() : memref<1000000xi32>
  %seen = memref.alloc() : memref<1000000xi32>
  %descriptor = call @describe(%buffer) : (memref<1000000xi32>) -> !descriptor
  scf.parallel (%i) = (%c0) to (%count) step (%c1) {
    %same = builtin.unrealized_conversion_cast %descriptor : !descriptor to memref<1000000xi32>
    memref.store %one, %buffer[%i] : memref<1000000xi32>
    memref.store %two, %same[%i] : memref<1000000xi32>
    %x = memref.load %buffer[%i] : memref<1000000xi32>
    memref.store %x, %seen[%i] : memref<1000000xi32>
  }
  %x = memref.load %seen[%c0] : memref<1000000xi32>
  vector.print %x : i32
  memref.dealloc %buffer : memref<1000000xi32>
  memref.dealloc %seen : memref<1000000xi32>
  return
}
