// The allocation reaches from the lowest element to the highest.
// test: run --input 5
// output: 5
!reversed = memref<100000xi32, strided<[-1], offset: 99999>>
func.func private @fill(%m: !reversed) attributes {no_inline} {
  affine.for %i = 0 to 100000 {
    %v = arith.index_cast %i : index to i32
    memref.store %v, %m[%i] : !reversed
  }
  return
}
func.func @main(%at: index) {
  %m = memref.alloc() : !reversed
  call @fill(%m) : (!reversed) -> ()
  %v = memref.load %m[%at] : !reversed
  vector.print %v : i32
  memref.dealloc %m : !reversed
  return
}
