// True converts to 1.
// test: run
// output: tensor<i32>
// output: 11
module attributes {jax.cpu_platform_index = 0 : i64} {
func.func public @main(%platform: tensor<i32> {jax.global_constant = "_platform_index"}) -> tensor<i32> {
  %flag = "stablehlo.case"(%platform) ({
    %t = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %t : tensor<i1>
  }, {
    %t = stablehlo.constant dense<false> : tensor<i1>
    stablehlo.return %t : tensor<i1>
  }) : (tensor<i32>) -> tensor<i1>
  %number = stablehlo.convert %flag : (tensor<i1>) -> tensor<i32>
  %r = "stablehlo.case"(%number) ({
    %t = stablehlo.constant dense<10> : tensor<i32>
    stablehlo.return %t : tensor<i32>
  }, {
    %t = stablehlo.constant dense<11> : tensor<i32>
    stablehlo.return %t : tensor<i32>
  }, {
    %t = stablehlo.constant dense<12> : tensor<i32>
    stablehlo.return %t : tensor<i32>
  }) : (tensor<i32>) -> tensor<i32>
  return %r : tensor<i32>
}
}
