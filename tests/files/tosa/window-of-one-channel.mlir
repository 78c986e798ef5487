// The terms that are packed side by side run along the window, whose width only the weights tell.
// test: run
// test: run --cpu native
// output: ( 602, -333, -232, 324, 5, -412, 46, 602, 380, -333, -10, 250, -106, -301, 120, 380, 158, -333, 212, 176, -217, -190, 194, 158, -64, -333, 434, 102, -328, -79, 268, -64, -286, 179, -112, -228, -183, 800, -170, -286, -252, 947, -402, -302, 218, 143, -352, -252 )
func.func private @filter(%x: tensor<1x1x9x1xi8>) -> tensor<1x1x6x8xi32> attributes {no_inline} {
  %weights = arith.constant dense<[[[[-3], [-2], [-1], [0]]], [[[2], [3], [-3], [-2]]], [[[0], [1], [2], [3]]], [[[-2], [-1], [0], [1]]], [[[3], [-3], [-2], [-1]]], [[[1], [2], [3], [-3]]], [[[-1], [0], [1], [2]]], [[[-3], [-2], [-1], [0]]]]> : tensor<8x1x4x1xi8>
  %bias = arith.constant dense<0> : tensor<1xi32>
  %zp = arith.constant dense<-3> : tensor<1xi8>
  %none = arith.constant dense<0> : tensor<1xi8>
  %y = tosa.conv2d %x, %weights, %bias, %zp, %none {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
    : (tensor<1x1x9x1xi8>, tensor<8x1x4x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x6x8xi32>
  return %y : tensor<1x1x6x8xi32>
}

func.func @main() {
  %x = arith.constant dense<[[[[-128], [-91], [-54], [-17], [20], [57], [94], [-125], [-88]]]]> : tensor<1x1x9x1xi8>
  %y = call @filter(%x) : (tensor<1x1x9x1xi8>) -> tensor<1x1x6x8xi32>
  %flat = tensor.collapse_shape %y [[0, 1, 2, 3]] : tensor<1x1x6x8xi32> into tensor<48xi32>
  %start = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %all = vector.transfer_read %flat[%start], %zero : tensor<48xi32>, vector<48xi32>
  vector.print %all : vector<48xi32>
  return
}
