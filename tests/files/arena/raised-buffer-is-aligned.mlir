// A buffer whose contents were computed as a tensor keeps the alignment that it asked for.
// test: run --arena --cpu generic
// output: 0
// output: 0
// output: 0
func.func private @misalignment(%buffer: memref<41xi32>) attributes {no_inline} {
  %address = memref.extract_aligned_pointer_as_index %buffer : memref<41xi32> -> index
  %alignment = arith.constant 64 : index
  %rest = arith.remui %address, %alignment : index
  vector.print %rest : index
  return
}

func.func @main() {
  %three = arith.constant 3 : i32
  %a = memref.alloc() {alignment = 64} : memref<41xi32>
  %b = memref.alloc() {alignment = 64} : memref<41xi32>
  %c = memref.alloc() {alignment = 64} : memref<41xi32>
  linalg.fill ins(%three : i32) outs(%a : memref<41xi32>)
  linalg.add ins(%a, %a : memref<41xi32>, memref<41xi32>) outs(%b : memref<41xi32>)
  linalg.mul ins(%a, %a : memref<41xi32>, memref<41xi32>) outs(%c : memref<41xi32>)
  func.call @misalignment(%a) : (memref<41xi32>) -> ()
  func.call @misalignment(%b) : (memref<41xi32>) -> ()
  func.call @misalignment(%c) : (memref<41xi32>) -> ()
  memref.dealloc %a : memref<41xi32>
  memref.dealloc %b : memref<41xi32>
  memref.dealloc %c : memref<41xi32>
  return
}
