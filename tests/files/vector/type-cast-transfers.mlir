// A transfer through `vector.type_cast` finds rows that are not padded.
// test: run
// output: ( ( 1, 2, 3 ), ( 4, 5, 6 ) )
// output: 8
memref.global @numbers : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]> {alignment = 64}

func.func @main() {
  %scalars = memref.get_global @numbers : memref<2x3xi32>
  %view = vector.type_cast %scalars : memref<2x3xi32> to memref<vector<2x3xi32>>
  %padding = arith.constant dense<0> : vector<2x3xi32>
  %read = vector.transfer_read %view[], %padding : memref<vector<2x3xi32>>, vector<2x3xi32>
  vector.print %read : vector<2x3xi32>
  %doubled = arith.addi %read, %read : vector<2x3xi32>
  vector.transfer_write %doubled, %view[] : vector<2x3xi32>, memref<vector<2x3xi32>>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %element = memref.load %scalars[%c1, %c0] : memref<2x3xi32>
  vector.print %element : i32
  return
}
