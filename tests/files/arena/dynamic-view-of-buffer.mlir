// Work on a dynamic part of a static buffer needs no buffer of dynamic size.
// test: run --arena
// output: 2
// output: 1
func.func private @double_some(%x: memref<8xi32>, %count: index) attributes {no_inline} {
  %scratch = memref.alloc() : memref<8xi32>
  memref.copy %x, %scratch : memref<8xi32> to memref<8xi32>
  %from = memref.subview %x[0] [%count] [1] : memref<8xi32> to memref<?xi32, strided<[1]>>
  %to = memref.subview %scratch[0] [%count] [1] : memref<8xi32> to memref<?xi32, strided<[1]>>
  linalg.add ins(%from, %from : memref<?xi32, strided<[1]>>, memref<?xi32, strided<[1]>>) outs(%to : memref<?xi32, strided<[1]>>)
  memref.copy %scratch, %x : memref<8xi32> to memref<8xi32>
  memref.dealloc %scratch : memref<8xi32>
  return
}

memref.global "private" @numbers : memref<8xi32> = dense<1>

func.func @main() {
  %two = arith.constant 2 : index
  %three = arith.constant 3 : index
  %x = memref.get_global @numbers : memref<8xi32>
  func.call @double_some(%x, %three) : (memref<8xi32>, index) -> ()
  %inside = memref.load %x[%two] : memref<8xi32>
  %outside = memref.load %x[%three] : memref<8xi32>
  vector.print %inside : i32
  vector.print %outside : i32
  return
}
