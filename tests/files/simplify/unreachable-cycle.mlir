// test: run
// Casts that nothing reaches form a circle.
func.func @main() {
  return
^dead:
  %c0 = arith.constant 0 : index
  %a = memref.cast %b : memref<?xf32, strided<[?]>> to memref<?xf32, strided<[1], offset: ?>>
  %b = memref.cast %c : memref<?xf32> to memref<?xf32, strided<[?]>>
  %c = memref.cast %a : memref<?xf32, strided<[1], offset: ?>> to memref<?xf32>
  %n = memref.dim %a, %c0 : memref<?xf32, strided<[1], offset: ?>>
  vector.print %n : index
  return
}
