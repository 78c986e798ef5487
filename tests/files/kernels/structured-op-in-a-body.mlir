// test: run
// A sum inside another op's body cannot become a kernel.
func.func @sums(%x: tensor<4xi32>, %window: tensor<2xi32>) -> tensor<3xi32> attributes {no_inline} {
  %each = tensor.generate {
  ^bb0(%i: index):
    %start = arith.index_cast %i : index to i32
    %empty = tensor.empty() : tensor<3xi32>
    %filled = linalg.fill ins(%start : i32) outs(%empty : tensor<3xi32>) -> tensor<3xi32>
    %sums = linalg.conv_1d ins(%x, %window : tensor<4xi32>, tensor<2xi32>) outs(%filled : tensor<3xi32>) -> tensor<3xi32>
    %squares = arith.muli %sums, %sums : tensor<3xi32>
    %own = tensor.extract %squares[%i] : tensor<3xi32>
    tensor.yield %own : i32
  } : tensor<3xi32>
  return %each : tensor<3xi32>
}

func.func @main() {
  %x = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %window = arith.constant dense<[1, 2]> : tensor<2xi32>
  %result = call @sums(%x, %window) : (tensor<4xi32>, tensor<2xi32>) -> tensor<3xi32>
  %zero = arith.constant 0 : index
  %unused = arith.constant 0 : i32
  %all = vector.transfer_read %result[%zero], %unused : tensor<3xi32>, vector<3xi32>
  // output: ( 25, 81, 169 )
  vector.print %all : vector<3xi32>
  return
}
