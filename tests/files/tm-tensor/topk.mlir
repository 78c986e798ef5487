// test: run
func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %x = arith.constant dense<[[2.0, 9.0, 2.0, 5.0, 1.0], [0.0, -7.0, -8.0, -9.0, 4.0]]> : tensor<2x5xf32>
  %start = arith.constant dense<-1.0> : tensor<2x3xf32>
  %nowhere = arith.constant dense<99> : tensor<2x3xi32>
  %top:2 = tm_tensor.topk dimension(1) ins(%x : tensor<2x5xf32>) outs(%start, %nowhere : tensor<2x3xf32>, tensor<2x3xi32>) {
  ^bb0(%new: f32, %kept: f32):
    %first = arith.cmpf ogt, %new, %kept : f32
    tm_tensor.yield %first : i1
  } -> tensor<2x3xf32>, tensor<2x3xi32>
  %top_read = vector.transfer_read %top#1[%c0, %c0], %i0 : tensor<2x3xi32>, vector<2x3xi32>
  vector.print %top_read : vector<2x3xi32> // output: ( ( 1, 3, 0 ), ( 4, 0, 99 ) )

  // A tie goes to the lower of the given positions.
  %given = arith.constant dense<[[14, 13, 12, 11, 10], [14, 13, 12, 11, 10]]> : tensor<2x5xi32>
  %named:2 = tm_tensor.topk dimension(1) ins(%x, %given : tensor<2x5xf32>, tensor<2x5xi32>)
      outs(%start, %nowhere : tensor<2x3xf32>, tensor<2x3xi32>) {
  ^bb0(%new: f32, %kept: f32):
    %first = arith.cmpf ogt, %new, %kept : f32
    tm_tensor.yield %first : i1
  } -> tensor<2x3xf32>, tensor<2x3xi32>
  %named_read = vector.transfer_read %named#1[%c0, %c0], %i0 : tensor<2x3xi32>, vector<2x3xi32>
  vector.print %named_read : vector<2x3xi32> // output: ( ( 13, 11, 12 ), ( 10, 14, 99 ) )
  return
}
