// As a window, this running sum would take 10^12 steps.
// test: run
func.func @main() {
  %ones = stablehlo.constant dense<1> : tensor<1000000xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %sums = "stablehlo.reduce_window"(%ones, %zero) <{window_dimensions = array<i64: 1000000>, padding = dense<[[999999, 0]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %sum = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %sum : tensor<i32>
  }) : (tensor<1000000xi32>, tensor<i32>) -> tensor<1000000xi32>
  %positions = stablehlo.iota dim = 0 : tensor<1000000xi32>
  %wanted = stablehlo.add %positions, %ones : tensor<1000000xi32>
  check.expect_eq %sums, %wanted : tensor<1000000xi32>
  return
}
