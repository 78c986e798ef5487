// test: run
// output: 16
// A band: `j` runs from `i`, so the box around all its values is far larger than the result.
func.func @band(%a: memref<200008x16xf32>, %out: memref<200000x8xf32>) attributes {no_inline} {
  %zero = arith.constant 0.0 : f32
  affine.for %i = 0 to 200000 {
    affine.for %j = affine_map<(i) -> (i)>(%i) to affine_map<(i) -> (i + 8)>(%i) {
      %dot = affine.for %k = 0 to 16 iter_args(%sum = %zero) -> f32 {
        %x = affine.load %a[%i, %k] : memref<200008x16xf32>
        %y = affine.load %a[%j, %k] : memref<200008x16xf32>
        %product = arith.mulf %x, %y : f32
        %next = arith.addf %sum, %product : f32
        affine.yield %next : f32
      }
      affine.store %dot, %out[%i, %j - %i] : memref<200000x8xf32>
    }
  }
  return
}

func.func @main() {
  %one = arith.constant 1.0 : f32
  %a = memref.alloc() : memref<200008x16xf32>
  %out = memref.alloc() : memref<200000x8xf32>
  linalg.fill ins(%one : f32) outs(%a : memref<200008x16xf32>)
  call @band(%a, %out) : (memref<200008x16xf32>, memref<200000x8xf32>) -> ()
  %last = affine.load %out[199999, 7] : memref<200000x8xf32>
  vector.print %last : f32
  memref.dealloc %a : memref<200008x16xf32>
  memref.dealloc %out : memref<200000x8xf32>
  return
}
