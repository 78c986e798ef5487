// In bf16 itself, a running sum of ones would stop at 256.
// test: run -O2
func.func @main() {
  %ones = stablehlo.constant dense<1.0> : tensor<1024x2xbf16>
  %zero = stablehlo.constant dense<0.0> : tensor<bf16>
  %sums = "stablehlo.reduce_window"(%ones, %zero) <{window_dimensions = array<i64: 1024, 1>, padding = dense<[[1023, 0], [0, 0]]> : tensor<2x2xi64>}> ({
  ^bb0(%a: tensor<bf16>, %b: tensor<bf16>):
    %sum = stablehlo.add %a, %b : tensor<bf16>
    stablehlo.return %sum : tensor<bf16>
  }) : (tensor<1024x2xbf16>, tensor<bf16>) -> tensor<1024x2xbf16>
  %some = stablehlo.slice %sums [511:1024:512, 0:2] : (tensor<1024x2xbf16>) -> tensor<2x2xbf16>
  check.expect_eq_const %some, dense<[[512.0, 512.0], [1024.0, 1024.0]]> : tensor<2x2xbf16>
  return
}
