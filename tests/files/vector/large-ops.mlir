// Ops that are too large to unroll become loops, and give what the interpreter gives.
// test: run
// test: run --interpret
// output: ( 4920, 3162, 2834, 3650, 4191, 2939, 2963, 4219, 7 )
// output: 336
// output: 29268
// output: ( 0, 10, 10, 4 )
#maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>]

func.func @window(%row: memref<?xi32>, %at: index) attributes {no_inline} {
  %padding = arith.constant 5 : i32
  %x = vector.transfer_read %row[%at], %padding : memref<?xi32>, vector<70xi32>
  %sum = vector.reduction <add>, %x : vector<70xi32> into i32
  vector.print %sum : i32
  %twice = arith.addi %x, %x : vector<70xi32>
  vector.transfer_write %twice, %row[%at] : vector<70xi32>, memref<?xi32>
  return
}

func.func @main() {
  %zero = arith.constant 0 : index
  %late = arith.constant 50 : index
  %padding = arith.constant 0 : i32
  %a = memref.alloca() : memref<8x140xi32>
  affine.for %i = 0 to 8 {
    affine.for %k = 0 to 140 {
      %number = affine.apply affine_map<(i, k) -> ((i * 3 + k * 5) mod 11)>(%i, %k)
      %element = arith.index_cast %number : index to i32
      affine.store %element, %a[%i, %k] : memref<8x140xi32>
    }
  }
  %x = vector.transfer_read %a[%zero, %zero], %padding : memref<8x140xi32>, vector<8x140xi32>
  // The contraction sees what was read, not this.
  memref.store %padding, %a[%zero, %late] : memref<8x140xi32>
  %ones = arith.constant dense<1> : vector<8x8xi32>
  %product = vector.contract {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]} %x, %x, %ones
    : vector<8x140xi32>, vector<8x140xi32> into vector<8x8xi32>
  vector.transfer_write %product, %a[%zero, %zero] : vector<8x8xi32>, memref<8x140xi32>
  %first = vector.load %a[%zero, %zero] : memref<8x140xi32>, vector<9xi32>
  vector.print %first : vector<9xi32>

  %top = memref.subview %a[0, 0] [1, 90] [1, 1] : memref<8x140xi32> to memref<90xi32>
  %row = memref.cast %top : memref<90xi32> to memref<?xi32>
  func.call @window(%row, %late) : (memref<?xi32>, index) -> ()
  func.call @window(%row, %zero) : (memref<?xi32>, index) -> ()
  %edge = arith.constant 88 : index
  %last = vector.load %a[%zero, %edge] : memref<8x140xi32>, vector<4xi32>
  vector.print %last : vector<4xi32>
  return
}
