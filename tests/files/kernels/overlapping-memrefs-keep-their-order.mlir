// test: run
// Each element is copied from the one that was just written, so the first spreads to the end.
// output: 7
func.func @main() {
  %c0 = arith.constant 0 : index
  %c99 = arith.constant 99 : index
  %zero = arith.constant 0 : i32
  %seven = arith.constant 7 : i32
  %all = memref.alloc() : memref<100xi32>
  linalg.fill ins(%zero : i32) outs(%all : memref<100xi32>)
  memref.store %seven, %all[%c0] : memref<100xi32>
  %from = memref.subview %all[0] [99] [1] : memref<100xi32> to memref<99xi32, strided<[1]>>
  %to = memref.subview %all[1] [99] [1] : memref<100xi32> to memref<99xi32, strided<[1], offset: 1>>
  linalg.copy ins(%from : memref<99xi32, strided<[1]>>) outs(%to : memref<99xi32, strided<[1], offset: 1>>)
  %last = memref.load %all[%c99] : memref<100xi32>
  vector.print %last : i32
  memref.dealloc %all : memref<100xi32>
  return
}
