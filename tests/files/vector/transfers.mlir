// test: run
// Transfers that reach past the end, transpose, broadcast, and obey masks.
// output: ( ( 7, 8, -1 ), ( 11, 12, -1 ), ( -1, -1, -1 ) )
// output: ( ( 7, 11 ), ( 8, 12 ), ( -1, -1 ) )
// output: ( ( 7, 11, -1 ), ( 7, 11, -1 ) )
// output: ( 7 )
// output: ( ( 3, -1 ), ( -1, 8 ), ( -1, -1 ) )
// output: ( ( 1, 2, 3, 4 ), ( 30, 6, 20, 8 ), ( 31, 10, 11, 23 ) )
memref.global @grid : memref<3x4xi32> = dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]>

func.func @transfer(%m: memref<?x?xi32>, %i: index, %j: index) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1 : i32
  %0 = vector.transfer_read %m[%i, %j], %pad : memref<?x?xi32>, vector<3x3xi32>
  vector.print %0 : vector<3x3xi32>
  %1 = vector.transfer_read %m[%i, %j], %pad {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<?x?xi32>, vector<3x2xi32>
  vector.print %1 : vector<3x2xi32>
  %2 = vector.transfer_read %m[%i, %j], %pad {in_bounds = [true, false], permutation_map = affine_map<(i, j) -> (0, i)>} : memref<?x?xi32>, vector<2x3xi32>
  vector.print %2 : vector<2x3xi32>
  %3 = vector.transfer_read %m[%i, %j], %pad : memref<?x?xi32>, vector<i32>
  vector.print %3 : vector<i32>
  %mask = arith.constant dense<[[true, false, true], [false, true, true]]> : vector<2x3xi1>
  %4 = vector.transfer_read %m[%c0, %j], %pad, %mask {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<?x?xi32>, vector<3x2xi32>
  vector.print %4 : vector<3x2xi32>
  %new = arith.constant dense<[[20, 21], [22, 23], [24, 25]]> : vector<3x2xi32>
  vector.mask %mask {
    vector.transfer_write %new, %m[%i, %j] {permutation_map = affine_map<(i, j) -> (j, i)>} : vector<3x2xi32>, memref<?x?xi32>
  } : vector<2x3xi1>
  %column = arith.constant dense<[30, 31, 32]> : vector<3xi32>
  vector.transfer_write %column, %m[%i, %c0] {permutation_map = affine_map<(i, j) -> (i)>} : vector<3xi32>, memref<?x?xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %grid = memref.get_global @grid : memref<3x4xi32>
  %m = memref.cast %grid : memref<3x4xi32> to memref<?x?xi32>
  call @transfer(%m, %c1, %c2) : (memref<?x?xi32>, index, index) -> ()
  %whole = vector.type_cast %grid : memref<3x4xi32> to memref<vector<3x4xi32>>
  %all = memref.load %whole[] : memref<vector<3x4xi32>>
  vector.print %all : vector<3x4xi32>
  return
}
