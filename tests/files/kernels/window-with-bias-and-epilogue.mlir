// test: run -O2 --remarks
// The sum starts from the bias and goes through its epilogue in registers, here to a narrower type.
func.func @smooth(%x: tensor<2x7xi32>, %bias: tensor<2xi32>, %window: tensor<3xi32>) -> tensor<2x5xi8> attributes {no_inline} {
  %empty = tensor.empty() : tensor<2x5xi32>
  %start = linalg.broadcast ins(%bias : tensor<2xi32>) outs(%empty : tensor<2x5xi32>) dimensions = [1]
  %sums = linalg.generic {
      indexing_maps = [affine_map<(c, w, x) -> (c, w + x)>, affine_map<(c, w, x) -> (x)>, affine_map<(c, w, x) -> (c, w)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%x, %window : tensor<2x7xi32>, tensor<3xi32>) outs(%start : tensor<2x5xi32>) {
  ^bb0(%element: i32, %weight: i32, %sum: i32):
    %product = arith.muli %element, %weight : i32
    %next = arith.addi %sum, %product : i32
    linalg.yield %next : i32
  } -> tensor<2x5xi32>
  // stderr: fused into the windowed sum before it
  %narrow = arith.trunci %sums : tensor<2x5xi32> to tensor<2x5xi8>
  return %narrow : tensor<2x5xi8>
}

func.func @main() {
  %x = arith.constant dense<[[1, 2, 3, 4, 5, 6, 7], [10, 20, 30, 40, 50, 60, 70]]> : tensor<2x7xi32>
  %bias = arith.constant dense<[100, -100]> : tensor<2xi32>
  %window = arith.constant dense<[1, 2, 1]> : tensor<3xi32>
  %result = call @smooth(%x, %bias, %window) : (tensor<2x7xi32>, tensor<2xi32>, tensor<3xi32>) -> tensor<2x5xi8>
  %zero = arith.constant 0 : index
  %unused = arith.constant 0 : i8
  %all = vector.transfer_read %result[%zero, %zero], %unused : tensor<2x5xi8>, vector<2x5xi8>
  // output: ( ( 108, 112, 116, 120, 124 ), ( -20, 20, 60, 100, -116 ) )
  vector.print %all : vector<2x5xi8>
  return
}
