// Taken in order, the first sum would be off by thousands.
// test: run -O2
func.func @main() {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %tenths = stablehlo.constant dense<0.1> : tensor<2000000xf32>
  %sums = "stablehlo.reduce_window"(%tenths, %zero) <{window_dimensions = array<i64: 2000000>, padding = dense<[[1999999, 0]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) : (tensor<2000000xf32>, tensor<f32>) -> tensor<2000000xf32>
  %some = stablehlo.slice %sums [999999:2000000:1000000] : (tensor<2000000xf32>) -> tensor<2xf32>
  check.expect_almost_eq_const %some, dense<[100000.0, 200000.0]> : tensor<2xf32>, tolerance = 10.0

  // These sums are exact in any order. From the back, n + ... + 2048 is (2048 + n) (2049 - n) / 2.
  %n = stablehlo.iota dim = 1 : tensor<2x2049x3xf32>
  %rests = "stablehlo.reduce_window"(%n, %zero) <{window_dimensions = array<i64: 1, 2049, 1>, padding = dense<[[0, 0], [0, 2048], [0, 0]]> : tensor<3x2xi64>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) : (tensor<2x2049x3xf32>, tensor<f32>) -> tensor<2x2049x3xf32>
  %last = stablehlo.constant dense<2048.0> : tensor<2x2049x3xf32>
  %count = stablehlo.constant dense<2049.0> : tensor<2x2049x3xf32>
  %ends = stablehlo.add %last, %n : tensor<2x2049x3xf32>
  %terms = stablehlo.subtract %count, %n : tensor<2x2049x3xf32>
  %wanted = stablehlo.multiply %ends, %terms : tensor<2x2049x3xf32>
  %twice = stablehlo.add %rests, %rests : tensor<2x2049x3xf32>
  check.expect_eq %twice, %wanted : tensor<2x2049x3xf32>
  return
}
