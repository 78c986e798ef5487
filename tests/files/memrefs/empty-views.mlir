// Upstream makes the strides outside an empty dimension dynamic.
// test: run
// output: 2
func.func @main() {
  %c0 = arith.constant 0 : index
  %empty = memref.alloca() : memref<3x0xf32>
  %turned = memref.transpose %empty (i, j) -> (j, i) : memref<3x0xf32> to memref<0x3xf32, strided<[1, ?]>>
  %part = memref.subview %empty[1, %c0] [2, 0] [1, 1] : memref<3x0xf32> to memref<2x0xf32, strided<[?, 1], offset: ?>>
  %rows = memref.dim %part, %c0 : memref<2x0xf32, strided<[?, 1], offset: ?>>
  vector.print %rows : index
  return
}
