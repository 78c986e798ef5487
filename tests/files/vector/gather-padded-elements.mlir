// An element takes four bytes in memory, and three in a vector.
// test: run
// output: ( -4, 3, 2, 1 )
// output: ( 1, 2, 3, -4 )
// output: 8
memref.global "private" @g : memref<4xi24> = dense<[1, 2, 3, -4]>
func.func @main() {
  %m = memref.get_global @g : memref<4xi24>
  %c0 = arith.constant 0 : index
  %i = arith.constant dense<[3, 2, 1, 0]> : vector<4xi32>
  %k = arith.constant dense<true> : vector<4xi1>
  %p = arith.constant dense<0> : vector<4xi24>
  %v = vector.gather %m[%c0][%i], %k, %p : memref<4xi24>, vector<4xi32>, vector<4xi1>, vector<4xi24> into vector<4xi24>
  vector.print %v : vector<4xi24>
  %e = vector.expandload %m[%c0], %k, %p : memref<4xi24>, vector<4xi1>, vector<4xi24> into vector<4xi24>
  vector.print %e : vector<4xi24>
  %s = arith.constant dense<[5, 6, 7, 8]> : vector<4xi24>
  vector.scatter %m[%c0][%i], %k, %s : memref<4xi24>, vector<4xi32>, vector<4xi1>, vector<4xi24>
  %x = memref.load %m[%c0] : memref<4xi24>
  vector.print %x : i24
  return
}
