// test: run
// test: run --interpret
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %i0 = arith.constant 0 : i32
  %t = arith.constant dense<[[7, 8]]> : tensor<1x2xi32>
  %framed = tensor.pad %t low[1, 1] high[1, %c2] {
  ^bb0(%row: index, %column: index):
    %nine = arith.constant 9 : i32
    tensor.yield %nine : i32
  } : tensor<1x2xi32> to tensor<3x5xi32>
  %framed_read = vector.transfer_read %framed[%c0, %c0], %i0 : tensor<3x5xi32>, vector<3x5xi32>
  vector.print %framed_read : vector<3x5xi32> // output: ( ( 9, 9, 9, 9, 9 ), ( 9, 7, 8, 9, 9 ), ( 9, 9, 9, 9, 9 ) )
  %numbered = tensor.pad %t low[0, 1] high[1, 1] {
  ^bb0(%row: index, %column: index):
    %x = arith.index_cast %column : index to i32
    tensor.yield %x : i32
  } : tensor<1x2xi32> to tensor<2x4xi32>
  %numbered_read = vector.transfer_read %numbered[%c0, %c0], %i0 : tensor<2x4xi32>, vector<2x4xi32>
  vector.print %numbered_read : vector<2x4xi32> // output: ( ( 0, 7, 8, 3 ), ( 0, 1, 2, 3 ) )
  return
}
