// test: run
func.func private @show(%low: index, %high: index) attributes {no_inline} {
  %source = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %nine = arith.constant 9 : i32
  %padded = tensor.pad %source low[%low] high[%high] {
  ^bb0(%i: index):
    tensor.yield %nine : i32
  } : tensor<3xi32> to tensor<?xi32>
  %first = arith.constant 0 : index
  %none = arith.constant 0 : i32
  %all = vector.transfer_read %padded[%first], %none : tensor<?xi32>, vector<6xi32>
  vector.print %all : vector<6xi32>
  return
}
func.func @main() {
  %m5 = arith.constant -5 : index
  %m2 = arith.constant -2 : index
  %m1 = arith.constant -1 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  // output: ( 2, 3, 9, 9, 0, 0 )
  call @show(%m1, %c2) : (index, index) -> ()
  // output: ( 9, 9, 1, 0, 0, 0 )
  call @show(%c2, %m2) : (index, index) -> ()
  // output: ( 2, 0, 0, 0, 0, 0 )
  call @show(%m1, %m1) : (index, index) -> ()
  // output: ( 9, 9, 0, 0, 0, 0 )
  call @show(%m5, %c4) : (index, index) -> ()
  // output: ( 9, 9, 0, 0, 0, 0 )
  call @show(%c4, %m5) : (index, index) -> ()
  // output: ( 9, 1, 2, 3, 9, 0 )
  call @show(%c1, %c1) : (index, index) -> ()
  return
}
