// The padding cuts off more than the input has, so the window has no place.
// test: run
// output: tensor<0xf32>
// output: []
func.func @main() -> tensor<0xf32> {
  %x = stablehlo.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %sums = "stablehlo.reduce_window"(%x, %zero) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {window_dimensions = array<i64: 2>, padding = dense<[[-2, -2]]> : tensor<1x2xi64>} : (tensor<3xf32>, tensor<f32>) -> tensor<0xf32>
  return %sums : tensor<0xf32>
}
