// A buffer that came back from a call keeps its place, even in a loop that never ends.
// test: run --arena
// output: 1
func.func private @exit(i32)
func.func private @same(%m: memref<100xi32>) -> memref<100xi32> attributes {no_inline} { return %m : memref<100xi32> }
func.func private @set(%m: memref<100xi32>, %v: i32) attributes {no_inline} {
  %z = arith.constant 0 : index
  memref.store %v, %m[%z] : memref<100xi32>
  return
}
func.func @main() {
  %z = arith.constant 0 : index
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %a = memref.alloc() : memref<100xi32>
  func.call @set(%a, %c1) : (memref<100xi32>, i32) -> ()
  %p = func.call @same(%a) : (memref<100xi32>) -> memref<100xi32>
  cf.br ^loop
^loop:
  %b = memref.alloc() : memref<100xi32>
  func.call @set(%b, %c2) : (memref<100xi32>, i32) -> ()
  %x = memref.load %p[%z] : memref<100xi32>
  vector.print %x : i32
  func.call @exit(%c0) : (i32) -> ()
  memref.dealloc %b : memref<100xi32>
  cf.br ^loop
}
