// The offsets of a gather count elements of the last dimension, whatever its stride.
// test: run
// test: run --interpret
// output: ( 9, 1, 5 )
memref.global @numbers : memref<3x4xi32> = dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]>

func.func @main() {
  %all = memref.get_global @numbers : memref<3x4xi32>
  %column = memref.subview %all[0, 1] [3, 1] [1, 1] : memref<3x4xi32> to memref<3xi32, strided<[4], offset: 1>>
  %c0 = arith.constant 0 : index
  %offsets = arith.constant dense<[2, 0, 1]> : vector<3xindex>
  %mask = arith.constant dense<true> : vector<3xi1>
  %otherwise = arith.constant dense<-1> : vector<3xi32>
  %picked = vector.gather %column[%c0][%offsets], %mask, %otherwise
    : memref<3xi32, strided<[4], offset: 1>>, vector<3xindex>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  vector.print %picked : vector<3xi32>
  return
}
