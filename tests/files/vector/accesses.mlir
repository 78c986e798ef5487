// test: run
// Plain, masked, indexed and compressing accesses.
// output: ( 11, -2, 13, 14 )
// output: ( 11, -2, 12, 13 )
// output: ( ( 17, -2 ), ( 14, 12 ) )
// output: ( 10, 11, -4, 13, -3, 15, 16, -1 )
// output: ( 10, 6, -4, 3, 1, 15, 16, -1 )
// output: ( 10, -1, -3, -4, 1, 15, 16, -1 )
// output: ( 10, 11, -2, 13, 14, 15, 16, -1 )
memref.global @line : memref<8xi32> = dense<[10, 11, 12, 13, 14, 15, 16, 17]>

func.func @show(%m: memref<8xi32>) {
  %c0 = arith.constant 0 : index
  %all = vector.load %m[%c0] : memref<8xi32>, vector<8xi32>
  vector.print %all : vector<8xi32>
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %m = memref.get_global @line : memref<8xi32>
  %mask = arith.constant dense<[true, false, true, true]> : vector<4xi1>
  %other = arith.constant dense<[-1, -2, -3, -4]> : vector<4xi32>
  %offsets = arith.constant dense<[6, 0, 3, 1]> : vector<4xi32>
  %0 = vector.maskedload %m[%c1], %mask, %other : memref<8xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %0 : vector<4xi32>
  %1 = vector.expandload %m[%c1], %mask, %other : memref<8xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %1 : vector<4xi32>
  %offsets2 = vector.shape_cast %offsets : vector<4xi32> to vector<2x2xi32>
  %mask2 = vector.shape_cast %mask : vector<4xi1> to vector<2x2xi1>
  %other2 = vector.shape_cast %other : vector<4xi32> to vector<2x2xi32>
  %2 = vector.gather %m[%c1][%offsets2], %mask2, %other2 : memref<8xi32>, vector<2x2xi32>, vector<2x2xi1>, vector<2x2xi32> into vector<2x2xi32>
  vector.print %2 : vector<2x2xi32>
  vector.scatter %m[%c1][%offsets], %mask, %other : memref<8xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32>
  call @show(%m) : (memref<8xi32>) -> ()
  vector.maskedstore %m[%c1], %mask, %offsets : memref<8xi32>, vector<4xi1>, vector<4xi32>
  call @show(%m) : (memref<8xi32>) -> ()
  vector.compressstore %m[%c1], %mask, %other : memref<8xi32>, vector<4xi1>, vector<4xi32>
  call @show(%m) : (memref<8xi32>) -> ()
  vector.store %0, %m[%c1] : memref<8xi32>, vector<4xi32>
  call @show(%m) : (memref<8xi32>) -> ()
  return
}
