func.func @twice(%out: memref<2xf32>, %in: memref<2xf32>) {
  linalg.add ins(%in, %in : memref<2xf32>, memref<2xf32>) outs(%out : memref<2xf32>)
  return
}

func.func @nibbles(%x: tensor<2xi4>) -> tensor<2xi4> {
  %y = arith.addi %x, %x : tensor<2xi4>
  return %y : tensor<2xi4>
}
