// test: run
// The named linalg ops that releases 20 to 22 removed.
// output: ( ( 31, 300 ), ( -38, -400 ) )
// output: ( ( 1, 210 ), ( 3, -370 ) )
// output: ( ( 21, 200 ), ( 2523, 25200 ) )
// output: ( ( 32, 510 ), ( -35, -770 ) )
// output: ( ( 2, 2 ), ( 3, 2 ) )
// output: ( ( 1, 2 ), ( 3, 4 ) )
func.func @show(%t: tensor<2x2xi32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %v = vector.transfer_read %t[%c0, %c0], %pad : tensor<2x2xi32>, vector<2x2xi32>
  vector.print %v : vector<2x2xi32>
  return
}

func.func @main() {
  %a = arith.constant dense<[[1, 2], [3, -4]]> : tensor<2x2xi8>
  %b = arith.constant dense<[[1, 0], [10, 100]]> : tensor<2x2xi8>
  %zero = arith.constant dense<0> : tensor<2x2xi32>
  %0 = linalg.matmul_transpose_a ins(%a, %b : tensor<2x2xi8>, tensor<2x2xi8>) outs(%zero : tensor<2x2xi32>) -> tensor<2x2xi32>
  call @show(%0) : (tensor<2x2xi32>) -> ()
  %1 = linalg.matmul_transpose_b ins(%a, %b : tensor<2x2xi8>, tensor<2x2xi8>) outs(%zero : tensor<2x2xi32>) -> tensor<2x2xi32>
  call @show(%1) : (tensor<2x2xi32>) -> ()
  %2 = linalg.matmul_unsigned ins(%a, %b : tensor<2x2xi8>, tensor<2x2xi8>) outs(%zero : tensor<2x2xi32>) -> tensor<2x2xi32>
  call @show(%2) : (tensor<2x2xi32>) -> ()
  %as = tensor.expand_shape %a [[0, 1], [2]] : tensor<2x2xi8> into tensor<1x2x2xi8>
  %bs = tensor.expand_shape %b [[0, 1], [2]] : tensor<2x2xi8> into tensor<1x2x2xi8>
  %zeros = arith.constant dense<0> : tensor<1x2x2xi32>
  %3 = linalg.batch_matmul_transpose_a ins(%as, %bs : tensor<1x2x2xi8>, tensor<1x2x2xi8>) outs(%zeros : tensor<1x2x2xi32>) -> tensor<1x2x2xi32>
  %4 = linalg.batch_matmul_transpose_b ins(%as, %bs : tensor<1x2x2xi8>, tensor<1x2x2xi8>) outs(%3 : tensor<1x2x2xi32>) -> tensor<1x2x2xi32>
  %both = tensor.collapse_shape %4 [[0, 1], [2]] : tensor<1x2x2xi32> into tensor<2x2xi32>
  call @show(%both) : (tensor<2x2xi32>) -> ()
  %two = arith.constant 2 : i32
  %5 = linalg.elemwise_binary {fun = #linalg.binary_fn<max_signed>} ins(%a, %two : tensor<2x2xi8>, i32) outs(%zero : tensor<2x2xi32>) -> tensor<2x2xi32>
  call @show(%5) : (tensor<2x2xi32>) -> ()
  %floats = arith.constant dense<0.0> : tensor<2x2xf32>
  %6 = linalg.elemwise_unary {fun = #linalg.unary_fn<abs>} ins(%a : tensor<2x2xi8>) outs(%floats : tensor<2x2xf32>) -> tensor<2x2xf32>
  %7 = linalg.map ins(%6 : tensor<2x2xf32>) outs(%zero : tensor<2x2xi32>) (%x: f32) {
    %whole = arith.fptosi %x : f32 to i32
    linalg.yield %whole : i32
  }
  call @show(%7) : (tensor<2x2xi32>) -> ()
  return
}
