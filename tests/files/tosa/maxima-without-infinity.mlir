// test: run
// f8E4M3FN has no -inf for a window's maximum to start from.
// output: ( -1, -2, -3, -4 )
!image = tensor<1x2x2x1xf8E4M3FN>
func.func @main() {
  %x = "tosa.const"() {values = dense<[[[[-1.0], [-2.0]], [[-3.0], [-4.0]]]]> : !image} : () -> !image
  %maxima = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 1, 0, 1>}
    : (!image) -> !image
  %wide = tosa.cast %maxima : (!image) -> tensor<1x2x2x1xf32>
  %flat = tensor.collapse_shape %wide [[0, 1, 2, 3]] : tensor<1x2x2x1xf32> into tensor<4xf32>
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %row = vector.transfer_read %flat[%c0], %zero : tensor<4xf32>, vector<4xf32>
  vector.print %row : vector<4xf32>
  return
}
