// test: run
// test: run --interpret
func.func private @twice(%t: tensor<*xi32>) -> (tensor<*xi32>, tensor<*xi32>) attributes {no_inline} {
  %sum = arith.addi %t, %t : tensor<*xi32>
  return %sum, %sum : tensor<*xi32>, tensor<*xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %part = tensor.extract_slice %t[0, 1] [2, 2] [1, 1] : tensor<2x3xi32> to tensor<2x2xi32>
  %any = tensor.cast %part : tensor<2x2xi32> to tensor<*xi32>
  %first, %second = func.call @twice(%any) : (tensor<*xi32>) -> (tensor<*xi32>, tensor<*xi32>)
  %rank = tensor.rank %first : tensor<*xi32>
  vector.print %rank : index // output: 2
  %a = tensor.cast %first : tensor<*xi32> to tensor<2x2xi32>
  %changed = tensor.insert %i0 into %a[%c0, %c0] : tensor<2x2xi32>
  %changed_read = vector.transfer_read %changed[%c0, %c0], %i0 : tensor<2x2xi32>, vector<2x2xi32>
  vector.print %changed_read : vector<2x2xi32> // output: ( ( 0, 6 ), ( 10, 12 ) )
  %b = tensor.cast %second : tensor<*xi32> to tensor<2x2xi32>
  %b_read = vector.transfer_read %b[%c0, %c0], %i0 : tensor<2x2xi32>, vector<2x2xi32>
  vector.print %b_read : vector<2x2xi32> // output: ( ( 4, 6 ), ( 10, 12 ) )
  return
}
