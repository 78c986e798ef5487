// test: run
// The lanes that vector.mask turns off take the passed value; those that are out of bounds take the padding.
// output: ( ( 1, 3 ), ( 9, 4 ), ( -1, 9 ) )
memref.global @grid : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1 : i32
  %grid = memref.get_global @grid : memref<2x2xi32>
  %mask = arith.constant dense<[[true, false, true], [true, true, false]]> : vector<2x3xi1>
  %nines = arith.constant dense<9> : vector<3x2xi32>
  %r = vector.mask %mask, %nines {
    vector.transfer_read %grid[%c0, %c0], %pad {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<2x2xi32>, vector<3x2xi32>
  } : vector<2x3xi1> -> vector<3x2xi32>
  vector.print %r : vector<3x2xi32>
  return
}
