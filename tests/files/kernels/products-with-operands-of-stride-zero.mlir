// test: run -O2
// A batch shares its weights but not their scales, and then shares its rows.
// output: 16
// output: 64
!weights = memref<2x8x16xi8, strided<[0, 16, 1]>>
!rows = memref<2x?x64xf32, strided<[0, 64, 1]>>

func.func @scaled(%x: memref<2x8x8xf32>, %w: !weights, %scales: memref<2xf32>, %y: memref<2x8x16xf32>)
    attributes {no_inline} {
  linalg.generic {
    indexing_maps = [affine_map<(b, m, n, k) -> (b, m, k)>, affine_map<(b, m, n, k) -> (b, k, n)>,
                     affine_map<(b, m, n, k) -> (b)>, affine_map<(b, m, n, k) -> (b, m, n)>],
    iterator_types = ["parallel", "parallel", "parallel", "reduction"]
  } ins(%x, %w, %scales : memref<2x8x8xf32>, !weights, memref<2xf32>) outs(%y : memref<2x8x16xf32>) {
  ^bb0(%a: f32, %byte: i8, %scale: f32, %sum: f32):
    %wide = arith.sitofp %byte : i8 to f32
    %weight = arith.mulf %wide, %scale : f32
    %product = arith.mulf %a, %weight : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  }
  return
}

func.func @thin(%x: !rows, %w: memref<16x2x64xf32>, %y: memref<?x16x2xf32>) attributes {no_inline} {
  linalg.contract
    indexing_maps = [affine_map<(m, n, b, k) -> (n, b, k)>, affine_map<(m, n, b, k) -> (b, m, k)>,
                     affine_map<(m, n, b, k) -> (m, n, b)>]
    ins(%w, %x : memref<16x2x64xf32>, !rows) outs(%y : memref<?x16x2xf32>)
  return
}

memref.global "private" @ones : memref<2048xf32> = dense<1.0>
memref.global "private" @bytes : memref<128xi8> = dense<1>
memref.global "private" @scales : memref<2xf32> = dense<[1.0, 2.0]>
memref.global "private" @first : memref<2x8x16xf32> = dense<0.0>
memref.global "private" @second : memref<1x16x2xf32> = dense<0.0>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %ones = memref.get_global @ones : memref<2048xf32>
  %bytes = memref.get_global @bytes : memref<128xi8>
  %scales = memref.get_global @scales : memref<2xf32>
  %first = memref.get_global @first : memref<2x8x16xf32>
  %x = memref.reinterpret_cast %ones to offset: [0], sizes: [2, 8, 8], strides: [64, 8, 1]
    : memref<2048xf32> to memref<2x8x8xf32>
  %shared = memref.reinterpret_cast %bytes to offset: [0], sizes: [2, 8, 16], strides: [0, 16, 1]
    : memref<128xi8> to !weights
  call @scaled(%x, %shared, %scales, %first) : (memref<2x8x8xf32>, !weights, memref<2xf32>, memref<2x8x16xf32>) -> ()
  %scaled = memref.load %first[%c1, %c1, %c1] : memref<2x8x16xf32>
  vector.print %scaled : f32

  %second = memref.get_global @second : memref<1x16x2xf32>
  %y = memref.cast %second : memref<1x16x2xf32> to memref<?x16x2xf32>
  %rows = memref.reinterpret_cast %ones to offset: [0], sizes: [2, %c1, 64], strides: [0, 64, 1]
    : memref<2048xf32> to !rows
  %w = memref.reinterpret_cast %ones to offset: [0], sizes: [16, 2, 64], strides: [128, 64, 1]
    : memref<2048xf32> to memref<16x2x64xf32>
  call @thin(%rows, %w, %y) : (!rows, memref<16x2x64xf32>, memref<?x16x2xf32>) -> ()
  %thin = memref.load %y[%c0, %c1, %c1] : memref<?x16x2xf32>
  vector.print %thin : f32
  return
}
