// test: run -O2
// The bytes are neighbours along k, which is not the sum's innermost loop. x86 has dot products for unsigned ones, and
// Arm for signed ones.
// output: ( 119, 24, -88, 57 )
// output: ( -119, -24, 88, -57 )
#sum = {
  indexing_maps = [affine_map<(n, k, j) -> (j, k)>, affine_map<(n, k, j) -> (k, j, n)>, affine_map<(n, k, j) -> (n)>],
  iterator_types = ["parallel", "reduction", "reduction"]
}

func.func @unsigned(%x: tensor<2x8xi8>) -> tensor<4xi32> attributes {no_inline} {
  %w = arith.constant dense<[
    [[-5, 9, -7, -1], [-6, 6, 5, 6]], [[3, -3, -6, 6], [-9, 3, 4, -9]],
    [[5, -1, -2, 9], [-6, 1, -9, -9]], [[-9, 8, -9, 3], [-3, 4, -9, 7]],
    [[-2, 5, 6, 8], [-2, 2, -2, -2]], [[5, 0, -9, 4], [8, -6, -4, 0]],
    [[-6, 1, 7, 4], [7, -3, 0, 0]], [[9, 6, 7, 3], [9, -8, 6, -2]]]> : tensor<8x2x4xi8>
  %start = arith.constant dense<0> : tensor<4xi32>
  %y = linalg.generic #sum ins(%x, %w : tensor<2x8xi8>, tensor<8x2x4xi8>) outs(%start : tensor<4xi32>) {
  ^bb0(%a: i8, %b: i8, %sum: i32):
    %wide_a = arith.extui %a : i8 to i32
    %wide_b = arith.extsi %b : i8 to i32
    %product = arith.muli %wide_a, %wide_b : i32
    %next = arith.addi %sum, %product : i32
    linalg.yield %next : i32
  } -> tensor<4xi32>
  return %y : tensor<4xi32>
}

func.func @signed(%x: tensor<2x8xi8>) -> tensor<4xi32> attributes {no_inline} {
  %w = arith.constant dense<[
    [[5, -9, 7, 1], [6, -6, -5, -6]], [[-3, 3, 6, -6], [9, -3, -4, 9]],
    [[-5, 1, 2, -9], [6, -1, 9, 9]], [[9, -8, 9, -3], [3, -4, 9, -7]],
    [[2, -5, -6, -8], [2, -2, 2, 2]], [[-5, 0, 9, -4], [-8, 6, 4, 0]],
    [[6, -1, -7, -4], [-7, 3, 0, 0]], [[-9, -6, -7, -3], [-9, 8, -6, 2]]]> : tensor<8x2x4xi8>
  %start = arith.constant dense<0> : tensor<4xi32>
  %y = linalg.generic #sum ins(%x, %w : tensor<2x8xi8>, tensor<8x2x4xi8>) outs(%start : tensor<4xi32>) {
  ^bb0(%a: i8, %b: i8, %sum: i32):
    %wide_a = arith.extsi %a : i8 to i32
    %wide_b = arith.extsi %b : i8 to i32
    %product = arith.muli %wide_a, %wide_b : i32
    %next = arith.addi %sum, %product : i32
    linalg.yield %next : i32
  } -> tensor<4xi32>
  return %y : tensor<4xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %x = arith.constant dense<[[1, 2, 3, 4, 5, 6, 7, 8], [9, 10, 11, 12, 13, 14, 15, 16]]> : tensor<2x8xi8>
  %y = call @unsigned(%x) : (tensor<2x8xi8>) -> tensor<4xi32>
  %z = call @signed(%x) : (tensor<2x8xi8>) -> tensor<4xi32>
  %first = vector.transfer_read %y[%c0], %zero : tensor<4xi32>, vector<4xi32>
  %second = vector.transfer_read %z[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %first : vector<4xi32>
  vector.print %second : vector<4xi32>
  return
}
