// Fusion must not move a read of one argument past a write of another, which is the same buffer here.
// test: run
// output: ( 7, 7, 7, 7 )
// output: ( 43, 43, 43, 43 )
func.func @step(%x: memref<4xi32>, %y: memref<4xi32>) -> memref<4xi32> attributes {no_inline} {
  %seven = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  linalg.mul ins(%x, %x : memref<4xi32>, memref<4xi32>) outs(%a : memref<4xi32>)
  linalg.fill ins(%seven : i32) outs(%y : memref<4xi32>)
  %b = memref.alloc() : memref<4xi32>
  linalg.add ins(%a, %x : memref<4xi32>, memref<4xi32>) outs(%b : memref<4xi32>)
  memref.dealloc %a : memref<4xi32>
  return %b : memref<4xi32>
}

func.func @main() {
  %zero = arith.constant 0 : index
  %six = arith.constant 6 : i32
  %x = memref.alloc() : memref<4xi32>
  linalg.fill ins(%six : i32) outs(%x : memref<4xi32>)
  %result = func.call @step(%x, %x) : (memref<4xi32>, memref<4xi32>) -> memref<4xi32>
  %changed = vector.load %x[%zero] : memref<4xi32>, vector<4xi32>
  vector.print %changed : vector<4xi32>
  %sum = vector.load %result[%zero] : memref<4xi32>, vector<4xi32>
  vector.print %sum : vector<4xi32>
  memref.dealloc %x : memref<4xi32>
  memref.dealloc %result : memref<4xi32>
  return
}
