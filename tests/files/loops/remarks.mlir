// test: opt --passes lower-affine,optimise-loops --remarks
func.func @product(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>, %n: index) {
  affine.for %j = 0 to %n {
    affine.for %i = 0 to %n {
      affine.for %k = 0 to %n {
        %x = affine.load %a[%i, %k] : memref<?x?xf32>
        %y = affine.load %b[%j, %k] : memref<?x?xf32>
        %old = affine.load %c[%i, %j] : memref<?x?xf32>
        %term = arith.mulf %x, %y : f32
        %new = arith.addf %old, %term : f32
        // expected-remark @+1 {{threaded, packed, register-tiled and vectorised}}
        affine.store %new, %c[%i, %j] : memref<?x?xf32>
      }
    }
  }
  return
}
// Each element needs the one to its left and the one above to its right.
func.func @recurrence(%a: memref<500x500xf32>) {
  affine.for %i = 1 to 499 {
    affine.for %j = 1 to 499 {
      %x = affine.load %a[%i, %j - 1] : memref<500x500xf32>
      %y = affine.load %a[%i - 1, %j + 1] : memref<500x500xf32>
      %sum = arith.addf %x, %y : f32
      // expected-remark @+1 {{interleaved}}
      affine.store %sum, %a[%i, %j] : memref<500x500xf32>
    }
  }
  return
}
// Each element needs the one to its left and the last of the row above.
func.func @chain(%a: memref<500x500xf32>) {
  // expected-remark @+1 {{no other order would be faster}}
  affine.for %i = 1 to 499 {
    affine.for %j = 1 to 499 {
      %x = affine.load %a[%i, %j - 1] : memref<500x500xf32>
      %y = affine.load %a[%i - 1, 498] : memref<500x500xf32>
      %sum = arith.addf %x, %y : f32
      affine.store %sum, %a[%i, %j] : memref<500x500xf32>
    }
  }
  return
}
func.func @swap(%a: memref<500x500xf32>, %b: memref<500x500xf32>) {
  // expected-remark @+1 {{uses a loaded value after the element may have been overwritten}}
  affine.for %i = 0 to 500 {
    affine.for %j = 0 to 500 {
      %x = affine.load %a[%j, %i] : memref<500x500xf32>
      %y = affine.load %b[%j, %i] : memref<500x500xf32>
      affine.store %y, %a[%j, %i] : memref<500x500xf32>
      affine.store %x, %b[%j, %i] : memref<500x500xf32>
    }
  }
  return
}
