// test: run
func.func @main() {
  %c0 = arith.constant 0 : index
  %f0 = arith.constant 0.0 : f32
  // The scores are 0 and 2 ln 3, and the depth is 4, so the weights are 1/4 and 3/4.
  %q = arith.constant dense<1.0> : tensor<1x3x4xf32>
  %k = arith.constant dense<[[[0.0, 0.0, 0.0, 0.0], [1.0986123, 0.0, 1.0986123, 0.0]]]> : tensor<1x2x4xf32>
  %v = arith.constant dense<[[[4.0, 8.0], [8.0, 0.0]]]> : tensor<1x2x2xf32>
  %seen = arith.constant dense<[[[true, true], [true, false], [false, false]]]> : tensor<1x3x2xi1>
  %out = tensor.empty() : tensor<1x3x2xf32>
  %r = tm_tensor.attention ins(%q, %k, %v, %seen : tensor<1x3x4xf32>, tensor<1x2x4xf32>, tensor<1x2x2xf32>, tensor<1x3x2xi1>)
      outs(%out : tensor<1x3x2xf32>) -> tensor<1x3x2xf32>
  %read = vector.transfer_read %r[%c0, %c0, %c0], %f0 : tensor<1x3x2xf32>, vector<3x2xf32>
  vector.print %read : vector<3x2xf32> // output: ( ( 7, 2 ), ( 4, 8 ), ( 0, 0 ) )

  // With twice that scale, the weights are 1/10 and 9/10.
  %scaled = tm_tensor.attention {scale = 1.0 : f64} ins(%q, %k, %v : tensor<1x3x4xf32>, tensor<1x2x4xf32>, tensor<1x2x2xf32>)
      outs(%out : tensor<1x3x2xf32>) -> tensor<1x3x2xf32>
  %row = vector.transfer_read %scaled[%c0, %c0, %c0], %f0 : tensor<1x3x2xf32>, vector<2xf32>
  vector.print %row : vector<2xf32> // output: ( 7.6, 0.8 )
  return
}
