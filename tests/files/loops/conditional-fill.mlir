// test: run
// An array that is not always cleared is not scratch.
// output: 1024
memref.global "private" @a : memref<32x32xi32> = dense<1>
memref.global "private" @b : memref<32x32xi32> = dense<1>
memref.global "private" @out : memref<32x32xi32> = dense<0>
memref.global "private" @sum : memref<32xi32> = dense<0>
func.func private @run(%clears: index) attributes {no_inline} {
  %a = memref.get_global @a : memref<32x32xi32>
  %b = memref.get_global @b : memref<32x32xi32>
  %out = memref.get_global @out : memref<32x32xi32>
  %sum = memref.get_global @sum : memref<32xi32>
  %zero = arith.constant 0 : i32
  affine.for %q = 0 to 32 {
    affine.if affine_set<()[s] : (s - 1 >= 0)>()[%clears] {
      affine.for %p = 0 to 32 {
        affine.store %zero, %sum[%p] : memref<32xi32>
      }
    }
    affine.for %p = 0 to 32 {
      affine.for %s = 0 to 32 {
        %x = affine.load %a[%q, %s] : memref<32x32xi32>
        %y = affine.load %b[%s, %p] : memref<32x32xi32>
        %old = affine.load %sum[%p] : memref<32xi32>
        %xy = arith.muli %x, %y : i32
        %new = arith.addi %old, %xy : i32
        affine.store %new, %sum[%p] : memref<32xi32>
      }
    }
    affine.for %p = 0 to 32 {
      %x = affine.load %sum[%p] : memref<32xi32>
      affine.store %x, %out[%q, %p] : memref<32x32xi32>
    }
  }
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  func.call @run(%c0) : (index) -> ()
  %out = memref.get_global @out : memref<32x32xi32>
  %x = affine.load %out[31, 5] : memref<32x32xi32>
  vector.print %x : i32
  return
}
