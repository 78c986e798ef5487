// test: opt
// Rare spellings of constants and attributes.
func.func @f() {
  // CHECK: dense<{{.}}[1, 2], [3, 4]]>
  %pairs = arith.constant dense<((1, 2), (3, 4))> : tensor<2x2xi8>
  // CHECK: dense<[0, 7, 0]>
  %sparse = arith.constant sparse<[[1]], [7]> : tensor<3xi8>
  // CHECK: dense<[1, -1]>
  %hex = arith.constant dense<"0x0100FFFF"> : tensor<2xi16>
  // CHECK: note = #complex.number<:f16 3.0, 4.0> : complex<f16>
  %typed = arith.constant {note = #complex.number<:f16 3.0, 4.0> : complex<f16>} 0 : i8
  // CHECK: memref.alloca() : memref<2xi32>
  %buffer = "memref.alloca"() : () -> memref<2xi32>
  return
}
