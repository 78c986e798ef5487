// test: run
func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %at = arith.constant dense<[[2], [0]]> : tensor<2x1xi32>
  %columns = tensor.gather %t[%at] gather_dims([1]) : (tensor<2x3xi32>, tensor<2x1xi32>) -> tensor<2x2xi32>
  %columns_read = vector.transfer_read %columns[%c0, %c0], %i0 : tensor<2x2xi32>, vector<2x2xi32>
  vector.print %columns_read : vector<2x2xi32> // output: ( ( 3, 6 ), ( 1, 4 ) )
  %new = arith.constant dense<[[[10], [20]], [[30], [40]]]> : tensor<2x2x1xi32>
  %scattered = tensor.scatter %new into %t[%at] scatter_dims([1]) unique : (tensor<2x2x1xi32>, tensor<2x3xi32>, tensor<2x1xi32>) -> tensor<2x3xi32>
  %scattered_read = vector.transfer_read %scattered[%c0, %c0], %i0 : tensor<2x3xi32>, vector<2x3xi32>
  vector.print %scattered_read : vector<2x3xi32> // output: ( ( 30, 2, 10 ), ( 40, 5, 20 ) )

  %out = tensor.empty() : tensor<2x3xi32>
  %start = arith.constant dense<[100, 200]> : tensor<2xi32>
  %sums, %totals = tm_tensor.scan dimension(1) inclusive(true) ins(%t : tensor<2x3xi32>) outs(%out, %start : tensor<2x3xi32>, tensor<2xi32>) {
  ^bb0(%previous: i32, %x: i32):
    %sum = arith.addi %previous, %x : i32
    tm_tensor.yield %sum : i32
  } -> tensor<2x3xi32>, tensor<2xi32>
  %sums_read = vector.transfer_read %sums[%c0, %c0], %i0 : tensor<2x3xi32>, vector<2x3xi32>
  vector.print %sums_read : vector<2x3xi32> // output: ( ( 1, 3, 6 ), ( 4, 9, 15 ) )
  %totals_read = vector.transfer_read %totals[%c0], %i0 : tensor<2xi32>, vector<2xi32>
  vector.print %totals_read : vector<2xi32> // output: ( 6, 15 )
  %left, %last = tm_tensor.scan dimension(1) inclusive(false) ins(%t : tensor<2x3xi32>) outs(%out, %start : tensor<2x3xi32>, tensor<2xi32>) {
  ^bb0(%previous: i32, %x: i32):
    %rest = arith.subi %previous, %x : i32
    tm_tensor.yield %rest : i32
  } -> tensor<2x3xi32>, tensor<2xi32>
  %left_read = vector.transfer_read %left[%c0, %c0], %i0 : tensor<2x3xi32>, vector<2x3xi32>
  vector.print %left_read : vector<2x3xi32> // output: ( ( 100, 99, 97 ), ( 200, 196, 191 ) )
  %last_read = vector.transfer_read %last[%c0], %i0 : tensor<2xi32>, vector<2xi32>
  vector.print %last_read : vector<2xi32> // output: ( 97, 191 )
  return
}
