// test: run
// One past the limit is not an index.
// output: 7
func.func private @run(%m: memref<64x64xi32>, %limit: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 64 : index
  %seven = arith.constant 7 : i32
  scf.for %j = %c0 to %n step %c1 {
    scf.for %i = %c0 to %n step %c1 {
      %inside = arith.cmpi sle, %i, %limit : index
      scf.if %inside {
        memref.store %seven, %m[%i, %j] : memref<64x64xi32>
      }
    }
  }
  return
}
memref.global "private" @grid : memref<64x64xi32> = dense<0>
func.func @main() -> i32 {
  %c5 = arith.constant 5 : index
  %none = arith.constant 9223372036854775807 : index
  %m = memref.get_global @grid : memref<64x64xi32>
  func.call @run(%m, %none) : (memref<64x64xi32>, index) -> ()
  %x = memref.load %m[%c5, %c5] : memref<64x64xi32>
  vector.print %x : i32
  %ok = arith.constant 0 : i32
  return %ok : i32
}
