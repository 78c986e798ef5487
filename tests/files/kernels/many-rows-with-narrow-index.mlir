// test: run
// output: 42
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {
func.func @f(%a: memref<32768x?xf32>, %b: memref<32768x?xf32>) attributes {no_inline} {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (j, i)>], iterator_types = ["parallel", "parallel"]}
      ins(%a : memref<32768x?xf32>) outs(%b : memref<32768x?xf32>) {
  ^bb0(%x: f32, %y: f32):
    %r = arith.addf %x, %x : f32
    linalg.yield %r : f32
  }
  return
}
func.func @main() {
  %n = arith.constant 2 : index
  %i = arith.constant 1 : index
  %v = arith.constant 21.0 : f32
  %a = memref.alloc(%n) : memref<32768x?xf32>
  %b = memref.alloc(%n) : memref<32768x?xf32>
  linalg.fill ins(%v : f32) outs(%a : memref<32768x?xf32>)
  call @f(%a, %b) : (memref<32768x?xf32>, memref<32768x?xf32>) -> ()
  %r = memref.load %b[%i, %i] : memref<32768x?xf32>
  vector.print %r : f32
  memref.dealloc %a : memref<32768x?xf32>
  memref.dealloc %b : memref<32768x?xf32>
  return
}
}
