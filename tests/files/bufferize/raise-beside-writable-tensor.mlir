// Fusion must not move a read of a memref past an update of a tensor that lies in it.
// test: run
// output: 4
// output: 9
func.func @step(%a: memref<64xi32>, %at: index) attributes {no_inline} {
  %zero = arith.constant 0 : index
  %nine = arith.constant 9 : i32
  %b = memref.alloc() : memref<64xi32>
  linalg.add ins(%a, %a : memref<64xi32>, memref<64xi32>) outs(%b : memref<64xi32>)
  %old = bufferization.to_tensor %a restrict writable : memref<64xi32> to tensor<64xi32>
  %new = tensor.insert %nine into %old[%zero] : tensor<64xi32>
  %c = memref.alloc() : memref<64xi32>
  linalg.mul ins(%b, %b : memref<64xi32>, memref<64xi32>) outs(%c : memref<64xi32>)
  %square = memref.load %c[%zero] : memref<64xi32>
  vector.print %square : i32
  %updated = tensor.extract %new[%at] : tensor<64xi32>
  vector.print %updated : i32
  memref.dealloc %b : memref<64xi32>
  memref.dealloc %c : memref<64xi32>
  return
}

func.func @main() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %a = memref.alloc() : memref<64xi32>
  linalg.fill ins(%one : i32) outs(%a : memref<64xi32>)
  func.call @step(%a, %zero) : (memref<64xi32>, index) -> ()
  memref.dealloc %a : memref<64xi32>
  return
}
