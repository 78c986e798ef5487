// test: run -O2 --remarks
// stderr: across the batch
// Product b is [[b, 1], [2, 3]] times [[1, b], [4, 5]], and 7 is added. The last of 19 is in no whole group.
// output: ( ( 16, 37 ), ( 21, 32 ) )
// output: ( ( 29, 336 ), ( 21, 58 ) )
!batch = tensor<?x2x2xf32>
func.func @multiply(%a: !batch, %b: !batch, %start: !batch) -> !batch attributes {no_inline} {
  %c = linalg.batch_matmul ins(%a, %b : !batch, !batch) outs(%start : !batch) -> !batch
  return %c : !batch
}

func.func @with_number(%matrix: tensor<2x2xf32>, %count: index) -> !batch {
  %zero = arith.constant 0.0 : f32
  %batch = tensor.generate %count {
  ^bb0(%b: index, %i: index, %j: index):
    %int = arith.index_cast %b : index to i32
    %number = arith.sitofp %int : i32 to f32
    %element = tensor.extract %matrix[%i, %j] : tensor<2x2xf32>
    %is_gap = arith.cmpf oeq, %element, %zero : f32
    %value = arith.select %is_gap, %number, %element : f32
    tensor.yield %value : f32
  } : !batch
  return %batch : !batch
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c5 = arith.constant 5 : index
  %c18 = arith.constant 18 : index
  %c19 = arith.constant 19 : index
  %zero = arith.constant 0.0 : f32
  %seven = arith.constant 7.0 : f32
  %left = arith.constant dense<[[0.0, 1.0], [2.0, 3.0]]> : tensor<2x2xf32>
  %right = arith.constant dense<[[1.0, 0.0], [4.0, 5.0]]> : tensor<2x2xf32>
  %a = call @with_number(%left, %c19) : (tensor<2x2xf32>, index) -> !batch
  %b = call @with_number(%right, %c19) : (tensor<2x2xf32>, index) -> !batch
  %start = tensor.splat %seven[%c19] : !batch
  %c = call @multiply(%a, %b, %start) : (!batch, !batch, !batch) -> !batch
  %grouped = vector.transfer_read %c[%c5, %c0, %c0], %zero : !batch, vector<2x2xf32>
  %last = vector.transfer_read %c[%c18, %c0, %c0], %zero : !batch, vector<2x2xf32>
  vector.print %grouped : vector<2x2xf32>
  vector.print %last : vector<2x2xf32>
  return
}
