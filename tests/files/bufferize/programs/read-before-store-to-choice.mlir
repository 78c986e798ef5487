// test: run
// A store changes a memref that a selection may have chosen.
// output: tensor<3xi32>
// output: [2, 8, 18]
// output: tensor<3xi32>
// output: [32, 50, 72]
func.func private @f(%c: i1, %a: memref<3xi32>, %b: memref<3xi32>) -> tensor<3xi32> attributes {no_inline} {
  %m = arith.select %c, %a, %b : memref<3xi32>
  %t = bufferization.to_tensor %m restrict : memref<3xi32> to tensor<3xi32>
  %sq = arith.muli %t, %t : tensor<3xi32>
  %z = arith.constant 0 : i32
  affine.store %z, %a[1] : memref<3xi32>
  %r = arith.addi %sq, %sq : tensor<3xi32>
  return %r : tensor<3xi32>
}
memref.global "private" @g : memref<3xi32> = dense<[1, 2, 3]>
memref.global "private" @h : memref<3xi32> = dense<[4, 5, 6]>
func.func @main() -> (tensor<3xi32>, tensor<3xi32>) {
  %a = memref.get_global @g : memref<3xi32>
  %b = memref.get_global @h : memref<3xi32>
  %true = arith.constant true
  %false = arith.constant false
  %r = call @f(%true, %a, %b) : (i1, memref<3xi32>, memref<3xi32>) -> tensor<3xi32>
  %s = call @f(%false, %a, %b) : (i1, memref<3xi32>, memref<3xi32>) -> tensor<3xi32>
  return %r, %s : tensor<3xi32>, tensor<3xi32>
}
