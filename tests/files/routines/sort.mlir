// Sorts are stable, whether the comparator has one key or several, and along any dimension.
// test: run
// output: checked
func.func @main() {
  %a = stablehlo.constant dense<[[2, 1, 2, 1, 2], [0, 0, -1, 0, 0]]> : tensor<2x5xi32>
  %b = stablehlo.constant dense<[[5.0, 7.0, 3.0, 7.0, 5.0], [1.0, 2.0, 0.0, 2.0, 3.0]]> : tensor<2x5xf32>
  %at = stablehlo.iota dim = 1 : tensor<2x5xi32>
  %two_keys:3 = "stablehlo.sort"(%a, %b, %at) <{dimension = 1 : i64}> ({
  ^bb0(%a0: tensor<i32>, %a1: tensor<i32>, %b0: tensor<f32>, %b1: tensor<f32>, %i0: tensor<i32>, %i1: tensor<i32>):
    %tie = stablehlo.compare EQ, %a0, %a1 : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %less = stablehlo.compare LT, %a0, %a1 : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %more = stablehlo.compare GT, %b0, %b1 : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %first = stablehlo.select %tie, %more, %less : tensor<i1>, tensor<i1>
    stablehlo.return %first : tensor<i1>
  }) : (tensor<2x5xi32>, tensor<2x5xf32>, tensor<2x5xi32>) -> (tensor<2x5xi32>, tensor<2x5xf32>, tensor<2x5xi32>)
  check.expect_eq_const %two_keys#2, dense<[[1, 3, 0, 4, 2], [2, 4, 1, 3, 0]]> : tensor<2x5xi32>

  %u = stablehlo.constant dense<[[200, 3], [7, 255], [128, 0]]> : tensor<3x2xui8>
  %columns = "stablehlo.sort"(%u) <{dimension = 0 : i64}> ({
  ^bb0(%x: tensor<ui8>, %y: tensor<ui8>):
    %first = stablehlo.compare LT, %x, %y : (tensor<ui8>, tensor<ui8>) -> tensor<i1>
    stablehlo.return %first : tensor<i1>
  }) : (tensor<3x2xui8>) -> tensor<3x2xui8>
  check.expect_eq_const %columns, dense<[[7, 0], [128, 3], [200, 255]]> : tensor<3x2xui8>
  vector.print str "checked\n"
  return
}
