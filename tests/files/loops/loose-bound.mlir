// test: run
// The sums need room for 64 rows, whatever the other bound says.
// output: 64
memref.global "private" @a : memref<64x64xi32> = dense<1>
memref.global "private" @c : memref<64x64xi32> = dense<0>
func.func private @run(%limit: index) attributes {no_inline} {
  %a = memref.get_global @a : memref<64x64xi32>
  %c = memref.get_global @c : memref<64x64xi32>
  %zero = arith.constant 0 : i32
  affine.for %i = 0 to min affine_map<()[s] -> (s, 64)>()[%limit] {
    affine.for %j = 0 to min affine_map<()[s] -> (s, 64)>()[%limit] {
      %sum = affine.for %k = 0 to 64 iter_args(%old = %zero) -> i32 {
        %x = affine.load %a[%i, %k] : memref<64x64xi32>
        %y = affine.load %a[%k, %j] : memref<64x64xi32>
        %xy = arith.muli %x, %y : i32
        %new = arith.addi %old, %xy : i32
        affine.yield %new : i32
      }
      affine.store %sum, %c[%i, %j] : memref<64x64xi32>
    }
  }
  return
}
func.func @main() {
  %limit = arith.constant 2147483647 : index
  func.call @run(%limit) : (index) -> ()
  %c = memref.get_global @c : memref<64x64xi32>
  %x = affine.load %c[63, 5] : memref<64x64xi32>
  vector.print %x : i32
  return
}
