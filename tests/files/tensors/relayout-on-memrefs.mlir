// test: run
memref.global "private" @scores : memref<2x2xf32> = dense<[[1.0, 1.0], [0xFF800000, 3.0]]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %f0 = arith.constant 0.0 : f32
  %scores = memref.get_global @scores : memref<2x2xf32>
  linalg.softmax dimension(1) ins(%scores : memref<2x2xf32>) outs(%scores : memref<2x2xf32>)
  %tiles = memref.alloca() : memref<2x1x2xf32>
  linalg.pack %scores outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [2] into %tiles : memref<2x2xf32> -> memref<2x1x2xf32>
  %all = vector.transfer_read %tiles[%c0, %c0, %c0], %f0 : memref<2x1x2xf32>, vector<2x1x2xf32>
  vector.print %all : vector<2x1x2xf32> // output: ( ( ( 0.5, 0 ) ), ( ( 0.5, 1 ) ) )
  return
}
