// test: run
// test: run --checks
func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32

  // Descending, as PyTorch has it: NaN first, the zeros equal, and ties in their order.
  %keys = arith.constant dense<[[1.0, -0.0, 0x7FC00000, 0.0, 1.0, 0xFF800000], [-2.0, -1.0, 3.0, -2.0, 0xFFC00000, 0.5]]> : tensor<2x6xf32>
  %positions = arith.constant dense<[[0, 1, 2, 3, 4, 5], [0, 1, 2, 3, 4, 5]]> : tensor<2x6xi32>
  %down:2 = tm_tensor.sort dimension(1) outs(%keys, %positions : tensor<2x6xf32>, tensor<2x6xi32>) {
  ^bb0(%a: f32, %b: f32, %i: i32, %j: i32):
    %keeps = arith.cmpf oge, %a, %b : f32
    tm_tensor.yield %keeps : i1
  } -> tensor<2x6xf32>, tensor<2x6xi32>
  %down_read = vector.transfer_read %down#1[%c0, %c0], %i0 : tensor<2x6xi32>, vector<2x6xi32>
  vector.print %down_read : vector<2x6xi32> // output: ( ( 2, 0, 4, 1, 3, 5 ), ( 4, 2, 5, 1, 0, 3 ) )

  // Along the columns, by a key from a table outside the body.
  %ranks = arith.constant dense<[3, 0, 2, 1]> : tensor<4xi32>
  %table = arith.muli %ranks, %ranks : tensor<4xi32>
  %items = arith.constant dense<[[0, 3], [1, 2], [2, 1], [3, 1]]> : tensor<4x2xi32>
  %ranked = tm_tensor.sort dimension(0) outs(%items : tensor<4x2xi32>) {
  ^bb0(%a: i32, %b: i32):
    %i = arith.index_cast %a : i32 to index
    %j = arith.index_cast %b : i32 to index
    %x = tensor.extract %table[%i] : tensor<4xi32>
    %y = tensor.extract %table[%j] : tensor<4xi32>
    %keeps = arith.cmpi sge, %y, %x : i32
    tm_tensor.yield %keeps : i1
  } -> tensor<4x2xi32>
  %ranked_read = vector.transfer_read %ranked[%c0, %c0], %i0 : tensor<4x2xi32>, vector<4x2xi32>
  vector.print %ranked_read : vector<4x2xi32> // output: ( ( 1, 1 ), ( 3, 1 ), ( 2, 3 ), ( 0, 2 ) )

  // No key: the sides are not treated alike. Ties still keep their order.
  %ten = arith.constant 10 : i32
  %numbers = arith.constant dense<[31, 12, 35, 10, 22]> : tensor<5xi32>
  %by_tens = tm_tensor.sort dimension(0) outs(%numbers : tensor<5xi32>) {
  ^bb0(%a: i32, %b: i32):
    %x = arith.divsi %a, %ten : i32
    %floor = arith.muli %x, %ten : i32
    %keeps = arith.cmpi sle, %floor, %b : i32
    tm_tensor.yield %keeps : i1
  } -> tensor<5xi32>
  %tens_read = vector.transfer_read %by_tens[%c0], %i0 : tensor<5xi32>, vector<5xi32>
  vector.print %tens_read : vector<5xi32> // output: ( 12, 10, 22, 31, 35 )
  return
}
