// test: run
func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %table = arith.constant dense<100> : tensor<3x2xi32>

  // Whole rows, one of them twice.
  %rows = arith.constant dense<[[[1, 2]], [[3, 4]], [[5, 6]]]> : tensor<3x1x2xi32>
  %at = arith.constant dense<[[2], [0], [2]]> : tensor<3x1xi64>
  %sums = tm_tensor.scatter {dimension_map = array<i64: 0>} unique_indices(false)
      ins(%rows, %at : tensor<3x1x2xi32>, tensor<3x1xi64>) outs(%table : tensor<3x2xi32>) {
  ^bb0(%update: i32, %old: i32):
    %new = arith.subi %old, %update : i32
    tm_tensor.yield %new : i32
  } -> tensor<3x2xi32>
  %sums_read = vector.transfer_read %sums[%c0, %c0], %i0 : tensor<3x2xi32>, vector<3x2xi32>
  vector.print %sums_read : vector<3x2xi32> // output: ( ( 97, 96 ), ( 100, 100 ), ( 94, 92 ) )

  // Elements, with the column given first. The last update wins.
  %elements = arith.constant dense<[7, 8, 9]> : tensor<3xi32>
  %places = arith.constant dense<[[1, 2], [0, 1], [1, 2]]> : tensor<3x2xi32>
  %set = tm_tensor.scatter {dimension_map = array<i64: 1, 0>} unique_indices(false)
      ins(%elements, %places : tensor<3xi32>, tensor<3x2xi32>) outs(%table : tensor<3x2xi32>) {
  ^bb0(%update: i32, %old: i32):
    tm_tensor.yield %update : i32
  } -> tensor<3x2xi32>
  %set_read = vector.transfer_read %set[%c0, %c0], %i0 : tensor<3x2xi32>, vector<3x2xi32>
  vector.print %set_read : vector<3x2xi32> // output: ( ( 100, 100 ), ( 8, 100 ), ( 100, 9 ) )
  return
}
