// No stride describes this layout.
// test: run
// output: ( 3, 2, 1, 0 )
#t = affine_map<(i) -> (i floordiv 2, i mod 2)>
func.func @main() {
  %m = memref.alloc() : memref<4xi32, #t>
  affine.for %j = 0 to 4 { %w = arith.index_cast %j : index to i32
    memref.store %w, %m[%j] : memref<4xi32, #t> }
  %c0 = arith.constant 0 : index
  %i = arith.constant dense<[3, 2, 1, 0]> : vector<4xi32>
  %k = arith.constant dense<true> : vector<4xi1>
  %p = arith.constant dense<0> : vector<4xi32>
  %v = vector.gather %m[%c0][%i], %k, %p : memref<4xi32, #t>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %v : vector<4xi32>
  memref.dealloc %m : memref<4xi32, #t>
  return
}
