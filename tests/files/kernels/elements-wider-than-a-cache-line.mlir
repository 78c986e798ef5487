// test: run
// output: 42
func.func @f(%a: memref<?xi1024>, %b: memref<?xi1024>) attributes {no_inline} {
  linalg.add ins(%a, %a : memref<?xi1024>, memref<?xi1024>) outs(%b : memref<?xi1024>)
  return
}
func.func @main() {
  %n = arith.constant 3 : index
  %i = arith.constant 2 : index
  %v = arith.constant 21 : i1024
  %a = memref.alloca(%n) : memref<?xi1024>
  %b = memref.alloca(%n) : memref<?xi1024>
  linalg.fill ins(%v : i1024) outs(%a : memref<?xi1024>)
  call @f(%a, %b) : (memref<?xi1024>, memref<?xi1024>) -> ()
  %r = memref.load %b[%i] : memref<?xi1024>
  %t = arith.trunci %r : i1024 to i32
  vector.print %t : i32
  return
}
