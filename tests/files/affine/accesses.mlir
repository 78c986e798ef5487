// test: run
// Scalar, vector and DMA accesses through maps.
// output: ( 6, 4, 2, 7, 8, 0, 3, 4 )
memref.global @source : memref<8xi32> = dense<[1, 2, 3, 4, 5, 6, 7, 8]>
memref.global @target : memref<8xi32> = dense<0>

func.func @main() {
  %source = memref.get_global @source : memref<8xi32>
  %target = memref.get_global @target : memref<8xi32>
  affine.for %i = 0 to 3 {
    affine.prefetch %source[%i + 4], read, locality<3>, data : memref<8xi32>
    %x = affine.load %source[%i * 2 + 1] : memref<8xi32>
    affine.store %x, %target[2 - %i] : memref<8xi32>
  }
  %pair = affine.vector_load %source[6] : memref<8xi32>, vector<2xi32>
  affine.vector_store %pair, %target[3] : memref<8xi32>, vector<2xi32>
  %tag = memref.alloca() : memref<1xi32>
  %count = arith.constant 2 : index
  affine.dma_start %source[%count], %target[%count + 4], %tag[0], %count : memref<8xi32>, memref<8xi32>, memref<1xi32>
  affine.dma_wait %tag[0], %count : memref<1xi32>
  %all = affine.vector_load %target[0] : memref<8xi32>, vector<8xi32>
  vector.print %all : vector<8xi32>
  return
}
