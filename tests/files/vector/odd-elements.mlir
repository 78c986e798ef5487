// test: run
// Elements that are booleans or vectors, and a view whose rows are not adjacent.
// output: ( 0, 1, 1 )
// output: ( 3, 5, 0 )
// output: ( ( 4, 5, 6 ), ( 3, 5, 0 ) )
memref.global @flags : memref<4xi1> = dense<[true, false, true, true]>
memref.global @numbers : memref<6xi16> = dense<[1, 2, 3, 4, 5, 6]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %flags = memref.get_global @flags : memref<4xi1>
  %0 = vector.load %flags[%c1] : memref<4xi1>, vector<3xi1>
  vector.print %0 : vector<3xi1>
  %numbers = memref.get_global @numbers : memref<6xi16>
  %odd = memref.subview %numbers[0] [3] [2] : memref<6xi16> to memref<3xi16, strided<[2]>>
  %pad = arith.constant 0 : i16
  %1 = vector.transfer_read %odd[%c1], %pad : memref<3xi16, strided<[2]>>, vector<3xi16>
  vector.print %1 : vector<3xi16>
  %rows = memref.alloca() : memref<2xvector<3xi16>>
  %written = arith.constant dense<[[1, 2, 3], [4, 5, 6], [7, 8, 9]]> : vector<3x3xi16>
  vector.transfer_write %written, %rows[%c0] : vector<3x3xi16>, memref<2xvector<3xi16>>
  %2 = vector.transfer_read %rows[%c1], %1 : memref<2xvector<3xi16>>, vector<2x3xi16>
  vector.print %2 : vector<2x3xi16>
  return
}
