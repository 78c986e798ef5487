// test: run
// output: 3
// The counters of two sweeps are far apart, so one loop over both would never end.
func.func @sweeps(%a: memref<1024x1024xi32>) attributes {no_inline} {
  %one = arith.constant 1 : i32
  affine.for %i = 0 to 1024 {
    affine.for %j = 0 to 1024 {
      %x = affine.load %a[%i, %j] : memref<1024x1024xi32>
      %y = arith.addi %x, %one : i32
      affine.store %y, %a[%i, %j] : memref<1024x1024xi32>
    }
  }
  affine.for %i = 500000000000 to 500000001024 {
    affine.for %j = 0 to 1024 {
      %x = affine.load %a[%i - 500000000000, %j] : memref<1024x1024xi32>
      %y = arith.addi %x, %one : i32
      affine.store %y, %a[%i - 500000000000, %j] : memref<1024x1024xi32>
    }
  }
  return
}

func.func @main() {
  %one = arith.constant 1 : i32
  %a = memref.alloc() : memref<1024x1024xi32>
  linalg.fill ins(%one : i32) outs(%a : memref<1024x1024xi32>)
  call @sweeps(%a) : (memref<1024x1024xi32>) -> ()
  %last = affine.load %a[1023, 7] : memref<1024x1024xi32>
  vector.print %last : i32
  memref.dealloc %a : memref<1024x1024xi32>
  return
}
