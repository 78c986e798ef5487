// test: run
// output: ( ( 1, 5, 9 ), ( 3, 7, 11 ) )
// output: ( 6, 7, 8, 9, 10, 11 )
// output: ( 0, 1, 2, 3 )
// output: 3
// output: 7
memref.global "private" constant @numbers : memref<3x4xi32> = dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]>
func.func @reshaped(%numbers: memref<3x4xi32>, %shape: memref<?xi32>) -> memref<*xi32> {
  %any = memref.reshape %numbers(%shape) : (memref<3x4xi32>, memref<?xi32>) -> memref<*xi32>
  return %any : memref<*xi32>
}
memref.global "private" constant @shape : memref<3xi32> = dense<[2, 3, 2]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %numbers = memref.get_global @numbers : memref<3x4xi32>
  %odd = memref.subview %numbers[0, %c1] [3, 2] [1, %c2] : memref<3x4xi32> to memref<3x2xi32, strided<[4, ?], offset: ?>>
  %turned = memref.transpose %odd (i, j) -> (j, i) : memref<3x2xi32, strided<[4, ?], offset: ?>> to memref<2x3xi32, strided<[?, 4], offset: ?>>
  %dense = memref.alloca() : memref<2x3xi32>
  memref.copy %turned, %dense : memref<2x3xi32, strided<[?, 4], offset: ?>> to memref<2x3xi32>
  %columns = vector.load %dense[%c0, %c0] : memref<2x3xi32>, vector<2x3xi32>
  vector.print %columns : vector<2x3xi32>

  %flat = memref.collapse_shape %numbers [[0, 1]] : memref<3x4xi32> into memref<12xi32>
  %halves = memref.expand_shape %flat [[0, 1]] output_shape [2, 6] : memref<12xi32> into memref<2x6xi32>
  %half = vector.load %halves[%c1, %c0] : memref<2x6xi32>, vector<6xi32>
  vector.print %half : vector<6xi32>

  %small = memref.alloc() : memref<12xi32>
  memref.copy %flat, %small : memref<12xi32> to memref<12xi32>
  %grown = memref.realloc %small : memref<12xi32> to memref<5000xi32>
  %shrunk = memref.realloc %grown : memref<5000xi32> to memref<4xi32>
  %front = vector.load %shrunk[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %front : vector<4xi32>
  memref.dealloc %shrunk : memref<4xi32>

  %fixed = memref.get_global @shape : memref<3xi32>
  %shape = memref.cast %fixed : memref<3xi32> to memref<?xi32>
  %any = call @reshaped(%numbers, %shape) : (memref<3x4xi32>, memref<?xi32>) -> memref<*xi32>
  %rank = memref.rank %any : memref<*xi32>
  %cube = memref.cast %any : memref<*xi32> to memref<?x?x?xi32>
  %seven = memref.load %cube[%c1, %c0, %c1] : memref<?x?x?xi32>
  vector.print %rank : index
  vector.print %seven : i32
  return
}
