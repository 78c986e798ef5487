// test: run
// test: run -O2 --cpu native
// Vectorised maxima and minima keep NaN of either sign, infinities and the order of the zeros. Each pair is repeated
// along a row, and down a column. NaN is shown as 99.
!pairs = tensor<8x2xf32>
!eight = tensor<8xf32>

func.func private @show(%t: !eight) {
  %c0 = arith.constant 0 : index
  %unused = arith.constant 0.0 : f32
  %v = vector.transfer_read %t[%c0], %unused : !eight, vector<8xf32>
  %is_nan = math.isnan %v : vector<8xf32>
  %mark = arith.constant dense<99.0> : vector<8xf32>
  %shown = arith.select %is_nan, %mark, %v : vector<8xi1>, vector<8xf32>
  vector.print %shown : vector<8xf32>
  return
}

func.func private @repeat(%pairs: !pairs) -> (tensor<8x38xf32>, tensor<38x8xf32>) attributes {no_inline} {
  %e = tensor.empty() : tensor<8x19x2xf32>
  %wide = linalg.broadcast ins(%pairs : !pairs) outs(%e : tensor<8x19x2xf32>) dimensions = [1]
  %rows = tensor.collapse_shape %wide [[0], [1, 2]] : tensor<8x19x2xf32> into tensor<8x38xf32>
  %f = tensor.empty() : tensor<38x8xf32>
  %columns = linalg.transpose ins(%rows : tensor<8x38xf32>) outs(%f : tensor<38x8xf32>) permutation = [1, 0]
  return %rows, %columns : tensor<8x38xf32>, tensor<38x8xf32>
}

func.func @main() {
  %pairs = arith.constant dense<[[-0.0, 0.0], [0.0, -0.0], [-0.0, -0.0], [0xFF800000, -2.0], [0x7F800000, 3.0],
    [0x7FC00000, 0x7F800000], [0xFF800000, 0xFFC00001], [0xFF800000, 0xFF800000]]> : !pairs
  %rows, %columns = call @repeat(%pairs) : (!pairs) -> (tensor<8x38xf32>, tensor<38x8xf32>)
  %lowest = arith.constant dense<0xFF800000> : !eight
  %highest = arith.constant dense<0x7F800000> : !eight
  %max_of_rows = linalg.reduce {arith.maximumf} ins(%rows : tensor<8x38xf32>) outs(%lowest : !eight) dimensions = [1]
  // output: ( 0, 0, -0, -2, inf, 99, 99, -inf )
  call @show(%max_of_rows) : (!eight) -> ()
  %max_of_columns = linalg.reduce {arith.maximumf} ins(%columns : tensor<38x8xf32>) outs(%lowest : !eight) dimensions = [0]
  // output: ( 0, 0, -0, -2, inf, 99, 99, -inf )
  call @show(%max_of_columns) : (!eight) -> ()
  %min_of_rows = linalg.reduce {arith.minimumf} ins(%rows : tensor<8x38xf32>) outs(%highest : !eight) dimensions = [1]
  // output: ( -0, -0, -0, -inf, 3, 99, 99, -inf )
  call @show(%min_of_rows) : (!eight) -> ()
  %min_of_columns = linalg.reduce {arith.minimumf} ins(%columns : tensor<38x8xf32>) outs(%highest : !eight) dimensions = [0]
  // output: ( -0, -0, -0, -inf, 3, 99, 99, -inf )
  call @show(%min_of_columns) : (!eight) -> ()
  return
}
