// The buffer comes from other code, through a call.
// test: build --arena --emit llvm-ir
func.func private @make() -> memref<4xi32>
func.func private @release(%m: memref<4xi32>) attributes {no_inline} {
  // expected-error @+1 {{this frees what other code returned}}
  memref.dealloc %m : memref<4xi32>
  return
}
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %a = func.call @make() : () -> memref<4xi32>
  %x = memref.load %a[%c0] : memref<4xi32>
  func.call @release(%a) : (memref<4xi32>) -> ()
  return %x : i32
}
