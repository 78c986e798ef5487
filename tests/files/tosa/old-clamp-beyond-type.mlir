// A bound of TOSA 0.80 that the type cannot hold is its greatest value.
// test: run
// output: tensor<2xf32>
// output: [2.000000, 0.000000]
func.func @main() -> tensor<2xf32> {
  %a = "tosa.const"() {values = dense<[2.0, -1.0]> : tensor<2xf8E4M3FN>} : () -> tensor<2xf8E4M3FN>
  %q = tosa.clamp %a {min_fp=0.0:f32, max_fp=3.40282347E+38:f32, min_int=0, max_int=2147483647} : (tensor<2xf8E4M3FN>) -> tensor<2xf8E4M3FN>
  %r = tosa.cast %q : (tensor<2xf8E4M3FN>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}
