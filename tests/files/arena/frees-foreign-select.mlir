// The buffer comes from other code, through a choice.
// test: build --arena --emit llvm-ir
func.func private @make() -> memref<4xi32>
func.func @f(%c: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %a = func.call @make() : () -> memref<4xi32>
  %b = func.call @make() : () -> memref<4xi32>
  %first = arith.select %c, %a, %b : memref<4xi32>
  %second = arith.select %c, %b, %a : memref<4xi32>
  %x = memref.load %first[%c0] : memref<4xi32>
  // expected-error @+1 {{this frees what other code returned}}
  memref.dealloc %first : memref<4xi32>
  memref.dealloc %second : memref<4xi32>
  return %x : i32
}
