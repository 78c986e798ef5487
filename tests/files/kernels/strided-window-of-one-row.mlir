// test: run
// With one output the index 2 * w + s is just s, although the image is longer than the window.
// output: 321
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %image = arith.constant dense<[[[1], [2], [3], [4]]]> : tensor<1x4x1xi64>
  %filter = arith.constant dense<[[[1]], [[10]], [[100]]]> : tensor<3x1x1xi64>
  %zero = arith.constant 0 : i64
  %empty = tensor.empty() : tensor<1x1x1xi64>
  %start = linalg.fill ins(%zero : i64) outs(%empty : tensor<1x1x1xi64>) -> tensor<1x1x1xi64>
  %out = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>}
      ins(%image, %filter : tensor<1x4x1xi64>, tensor<3x1x1xi64>) outs(%start : tensor<1x1x1xi64>) -> tensor<1x1x1xi64>
  %result = tensor.extract %out[%c0, %c0, %c0] : tensor<1x1x1xi64>
  return %result : i64
}
