// test: run
// output: 2
// output: 64
// output: 2
// With a narrow `index`, a nest is reordered only if its memrefs are apart and its new bounds cannot wrap.
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {
func.func @shift(%from: memref<64x64xi32>, %to: memref<64x64xi32>) attributes {no_inline} {
  %one = arith.constant 1 : i32
  affine.for %j = 1 to 64 {
    affine.for %i = 0 to 63 {
      %x = affine.load %from[%i + 1, %j - 1] : memref<64x64xi32>
      %y = arith.addi %x, %one : i32
      affine.store %y, %to[%i, %j] : memref<64x64xi32>
    }
  }
  return
}

func.func @last_counters(%a: memref<64x64xi32>) attributes {no_inline} {
  affine.for %j = 2147483583 to 2147483647 {
    affine.for %i = 0 to 64 {
      %x = affine.load %a[%i, %j - 2147483583] : memref<64x64xi32>
      %y = arith.addi %x, %x : i32
      affine.store %y, %a[%i, %j - 2147483583] : memref<64x64xi32>
    }
  }
  return
}

func.func @main() {
  %one = arith.constant 1 : i32
  %a = memref.alloc() : memref<64x64xi32>
  %b = memref.alloc() : memref<64x64xi32>
  linalg.fill ins(%one : i32) outs(%a : memref<64x64xi32>)
  call @shift(%a, %b) : (memref<64x64xi32>, memref<64x64xi32>) -> ()
  %apart = affine.load %b[0, 63] : memref<64x64xi32>
  vector.print %apart : i32
  call @shift(%a, %a) : (memref<64x64xi32>, memref<64x64xi32>) -> ()
  %shared = affine.load %a[0, 63] : memref<64x64xi32>
  vector.print %shared : i32
  call @last_counters(%a) : (memref<64x64xi32>) -> ()
  %doubled = affine.load %a[63, 63] : memref<64x64xi32>
  vector.print %doubled : i32
  memref.dealloc %a : memref<64x64xi32>
  memref.dealloc %b : memref<64x64xi32>
  return
}
}
