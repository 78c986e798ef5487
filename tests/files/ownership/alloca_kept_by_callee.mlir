// test: run
// output: 0
// output: 1
// Upstream keeps each trip's stack buffer until @main returns, and programs rely on it: one that escapes must last.
memref.global "private" @slots : memref<2xmemref<i32>> = uninitialized
func.func private @keep(%at: index, %m: memref<i32>) {
  %box = memref.get_global @slots : memref<2xmemref<i32>>
  memref.store %m, %box[%at] : memref<2xmemref<i32>>
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c0 to %c2 step %c1 {
    %x = arith.index_cast %i : index to i32
    %m = memref.alloca() : memref<i32>
    memref.store %x, %m[] : memref<i32>
    func.call @keep(%i, %m) : (index, memref<i32>) -> ()
  }
  %box = memref.get_global @slots : memref<2xmemref<i32>>
  scf.for %i = %c0 to %c2 step %c1 {
    %m = memref.load %box[%i] : memref<2xmemref<i32>>
    %v = memref.load %m[] : memref<i32>
    vector.print %v : i32
  }
  return
}
