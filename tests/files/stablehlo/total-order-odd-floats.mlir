// One type has its NaN where -0 would be, and the other has no sign.
// test: run
// output: tensor<5xf32>
// output: [-nan, -2.000000, -1.000000, 1.000000, 2.000000]
// output: tensor<2xi1>
// output: [1, 1]
func.func @main() -> (tensor<5xf32>, tensor<2xi1>) {
  %x = stablehlo.constant dense<[1.0, 0x80, -1.0, 2.0, -2.0]> : tensor<5xf8E4M3FNUZ>
  %s = "stablehlo.sort"(%x) ({ ^bb0(%a: tensor<f8E4M3FNUZ>, %b: tensor<f8E4M3FNUZ>):
    %c = stablehlo.compare LT, %a, %b, TOTALORDER : (tensor<f8E4M3FNUZ>, tensor<f8E4M3FNUZ>) -> tensor<i1>
    stablehlo.return %c : tensor<i1> }) {dimension = 0 : i64} : (tensor<5xf8E4M3FNUZ>) -> tensor<5xf8E4M3FNUZ>
  %f = stablehlo.convert %s : (tensor<5xf8E4M3FNUZ>) -> tensor<5xf32>
  %p = stablehlo.constant dense<[0.5, 1.0]> : tensor<2xf8E8M0FNU>
  %q = stablehlo.constant dense<[4.0, 2.0]> : tensor<2xf8E8M0FNU>
  %c = stablehlo.compare LT, %p, %q, TOTALORDER : (tensor<2xf8E8M0FNU>, tensor<2xf8E8M0FNU>) -> tensor<2xi1>
  return %f, %c : tensor<5xf32>, tensor<2xi1>
}
