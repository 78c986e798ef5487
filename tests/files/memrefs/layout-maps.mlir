// Layouts that are affine maps: column-major, tiled, and with a stride that is a symbol.
// test: run
// output: 1
// output: 2
// output: 3
!columns = memref<?x3xi32, affine_map<(i, j) -> (j, i)>>
!tiles = memref<5x6xi32, affine_map<(i, j) -> (i floordiv 4, j floordiv 4, i mod 4, j mod 4)>>
!padded = memref<4x3xi32, affine_map<(i, j)[row] -> (i * row + j + 2)>>
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c7 = arith.constant 7 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %columns = memref.alloc(%c4) : !columns
  %tiles = memref.alloc() : !tiles
  %padded = memref.alloc()[%c7] : !padded
  memref.store %one, %columns[%c2, %c1] : !columns
  memref.store %two, %tiles[%c4, %c4] : !tiles
  memref.store %three, %padded[%c1, %c2] : !padded
  %a = memref.reinterpret_cast %columns to offset: [6], sizes: [], strides: [] : !columns to memref<i32, strided<[], offset: 6>>
  %b = memref.reinterpret_cast %tiles to offset: [48], sizes: [], strides: [] : !tiles to memref<i32, strided<[], offset: 48>>
  %c = memref.reinterpret_cast %padded to offset: [11], sizes: [], strides: [] : !padded to memref<i32, strided<[], offset: 11>>
  %x = memref.load %a[] : memref<i32, strided<[], offset: 6>>
  %y = memref.load %b[] : memref<i32, strided<[], offset: 48>>
  %z = memref.load %c[] : memref<i32, strided<[], offset: 11>>
  vector.print %x : i32
  vector.print %y : i32
  vector.print %z : i32
  memref.dealloc %columns : !columns
  memref.dealloc %tiles : !tiles
  memref.dealloc %padded : !padded
  return
}
