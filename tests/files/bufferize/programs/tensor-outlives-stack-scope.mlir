// test: run
// A tensor leaves the scope whose stack memory it was read from.
// output: 3
// output: 6
func.func private @make(%x: i32, %n: index) -> (i32, i32) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %t = memref.alloca_scope -> tensor<?xi32> {
    %m = memref.alloca(%n) : memref<?xi32>
    linalg.fill ins(%x : i32) outs(%m : memref<?xi32>)
    %v = bufferization.to_tensor %m restrict : memref<?xi32> to tensor<?xi32>
    memref.alloca_scope.return %v : tensor<?xi32>
  }
  %y = arith.addi %x, %x : i32
  %o = memref.alloca(%n) : memref<?xi32>
  linalg.fill ins(%y : i32) outs(%o : memref<?xi32>)
  %a = tensor.extract %t[%c0] : tensor<?xi32>
  %b = memref.load %o[%c0] : memref<?xi32>
  return %a, %b : i32, i32
}
func.func @main() -> (i32, i32) {
  %x = arith.constant 3 : i32
  %n = arith.constant 8 : index
  %r:2 = call @make(%x, %n) : (i32, index) -> (i32, i32)
  return %r#0, %r#1 : i32, i32
}
