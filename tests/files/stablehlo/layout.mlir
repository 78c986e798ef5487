// test: run
func.func @main() {
  %flat = stablehlo.iota dim = 0 : tensor<6xi32>
  %x = stablehlo.reshape %flat : (tensor<6xi32>) -> tensor<2x3xi32>
  %turned = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xi32>) -> tensor<3x2xi32>
  %reversed = stablehlo.reverse %turned, dims = [0] : tensor<3x2xi32>
  check.expect_eq_const %reversed, dense<[[2, 5], [1, 4], [0, 3]]> : tensor<3x2xi32>

  %nine = stablehlo.constant dense<9> : tensor<i32>
  %padded = stablehlo.pad %x, %nine, low = [0, -1], high = [1, 1], interior = [0, 1] : (tensor<2x3xi32>, tensor<i32>) -> tensor<3x5xi32>
  check.expect_eq_const %padded, dense<[[9, 1, 9, 2, 9], [9, 4, 9, 5, 9], [9, 9, 9, 9, 9]]> : tensor<3x5xi32>

  %ends = stablehlo.slice %x [0:2, 0:3:2] : (tensor<2x3xi32>) -> tensor<2x2xi32>
  %joined = stablehlo.concatenate %ends, %x, dim = 1 : (tensor<2x2xi32>, tensor<2x3xi32>) -> tensor<2x5xi32>
  check.expect_eq_const %joined, dense<[[0, 2, 0, 1, 2], [3, 5, 3, 4, 5]]> : tensor<2x5xi32>
  return
}
