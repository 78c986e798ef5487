// test: run
// Outside linalg ops a product is rounded before it is added. Fused, the result would not be 0.
func.func private @square_plus(%a: tensor<2xf32>, %b: tensor<2xf32>) -> tensor<2xf32> attributes {no_inline} {
  %square = arith.mulf %a, %a : tensor<2xf32>
  %sum = arith.addf %square, %b : tensor<2xf32>
  return %sum : tensor<2xf32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %f0 = arith.constant 0.0 : f32
  %a = arith.constant dense<[4097.0, 1.0]> : tensor<2xf32>
  %b = arith.constant dense<[-16785408.0, 1.0]> : tensor<2xf32>
  %r = func.call @square_plus(%a, %b) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %r_read = vector.transfer_read %r[%c0], %f0 : tensor<2xf32>, vector<2xf32>
  vector.print %r_read : vector<2xf32> // output: ( 0, 2 )
  return
}
