// test: run
memref.global "private" @data : memref<2x3xi32> = dense<[[0, 1, 2], [3, 4, 5]]>

func.func @double(%view: memref<vector<2x3xi32>>, %times: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %more = arith.cmpi ne, %times, %c0 : index
  scf.if %more {
    %old = memref.load %view[] : memref<vector<2x3xi32>>
    %new = arith.addi %old, %old : vector<2x3xi32>
    memref.store %new, %view[] : memref<vector<2x3xi32>>
    %left = arith.subi %times, %c1 : index
    func.call @double(%view, %left) : (memref<vector<2x3xi32>>, index) -> ()
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %data = memref.get_global @data : memref<2x3xi32>
  %flat = memref.collapse_shape %data [[0, 1]] : memref<2x3xi32> into memref<6xi32>
  %even = memref.subview %flat[0] [3] [2] : memref<6xi32> to memref<3xi32, strided<[2]>>
  %mask = arith.constant dense<[true, false, true]> : vector<3xi1>
  %given = arith.constant dense<[7, 8, 9]> : vector<3xi32>
  vector.compressstore %even[%c0], %mask, %given : memref<3xi32, strided<[2]>>, vector<3xi1>, vector<3xi32>
  %read = vector.maskedload %even[%c0], %mask, %given : memref<3xi32, strided<[2]>>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  // output: ( 7, 8, 4 )
  vector.print %read : vector<3xi32>
  %view = vector.type_cast %data : memref<2x3xi32> to memref<vector<2x3xi32>>
  call @double(%view, %c2) : (memref<vector<2x3xi32>>, index) -> ()
  %all = vector.load %flat[%c0] : memref<6xi32>, vector<6xi32>
  // output: ( 28, 4, 36, 12, 16, 20 )
  vector.print %all : vector<6xi32>
  return
}
