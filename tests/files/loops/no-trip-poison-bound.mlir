// The outer loop makes no trip, so the bound of the inner one is never used.
// test: run --input 0
// output: 0
func.func @f(%a: memref<64x64xf32>, %n: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %p = ub.poison : index
  %one = arith.constant 1.0 : f32
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %p step %c1 {
      %x = memref.load %a[%j, %i] : memref<64x64xf32>
      %y = arith.addf %x, %one : f32
      memref.store %y, %a[%j, %i] : memref<64x64xf32>
    }
  }
  return
}
func.func @main(%n: index) {
  %a = memref.alloc() : memref<64x64xf32>
  call @f(%a, %n) : (memref<64x64xf32>, index) -> ()
  vector.print %n : index
  memref.dealloc %a : memref<64x64xf32>
  return
}
