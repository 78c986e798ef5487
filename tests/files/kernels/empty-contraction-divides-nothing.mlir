// test: run
// With no rows the body never runs, so it does not divide by zero.
// output: 0
func.func @f(%a: memref<?x8xi32>, %b: memref<8x16xi32>, %c: memref<?x16xi32>) attributes {no_inline} {
  %k = arith.constant 100 : i32
  linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : memref<?x8xi32>, memref<8x16xi32>) outs(%c : memref<?x16xi32>) {
  ^bb0(%x: i32, %y: i32, %sum: i32):
    %q = arith.divsi %k, %y : i32
    %product = arith.muli %x, %q : i32
    %next = arith.addi %sum, %product : i32
    linalg.yield %next : i32
  }
  return
}
func.func @main() {
  %n = arith.constant 0 : index
  %z = arith.constant 0 : i32
  %a = memref.alloca(%n) : memref<?x8xi32>
  %b = memref.alloca() : memref<8x16xi32>
  %c = memref.alloca(%n) : memref<?x16xi32>
  linalg.fill ins(%z : i32) outs(%b : memref<8x16xi32>)
  call @f(%a, %b, %c) : (memref<?x8xi32>, memref<8x16xi32>, memref<?x16xi32>) -> ()
  vector.print %z : i32
  return
}
