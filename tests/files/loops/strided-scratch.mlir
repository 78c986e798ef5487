// test: run
// output: 10
// The last value of `q` is not one below its bound, and the caller still sees what it left in the scratch cell.
func.func @f(%a: memref<100x100x16xf32>, %b: memref<100x100xf32>, %t: memref<f32>) attributes {no_inline} {
  %zero = arith.constant 0.0 : f32
  affine.for %r = 0 to 41 {
    affine.for %q = 0 to affine_map<(r) -> (r)>(%r) step 2 {
      affine.store %zero, %t[] : memref<f32>
      affine.for %k = 0 to 6 {
        %x = affine.load %a[%r, %q, %k] : memref<100x100x16xf32>
        %y = affine.load %t[] : memref<f32>
        %z = arith.addf %x, %y : f32
        affine.store %z, %t[] : memref<f32>
      }
      %y = affine.load %t[] : memref<f32>
      affine.store %y, %b[%r, %q] : memref<100x100xf32>
    }
  }
  return
}
func.func @main() {
  %one = arith.constant 1.0 : f32
  %a = memref.alloc() : memref<100x100x16xf32>
  %b = memref.alloc() : memref<100x100xf32>
  %t = memref.alloc() : memref<f32>
  linalg.fill ins(%one : f32) outs(%a : memref<100x100x16xf32>)
  %five = arith.constant 5.0 : f32
  affine.store %five, %a[40, 38, 0] : memref<100x100x16xf32>
  call @f(%a, %b, %t) : (memref<100x100x16xf32>, memref<100x100xf32>, memref<f32>) -> ()
  %v = affine.load %t[] : memref<f32>
  vector.print %v : f32
  memref.dealloc %a : memref<100x100x16xf32>
  memref.dealloc %b : memref<100x100xf32>
  memref.dealloc %t : memref<f32>
  return
}
