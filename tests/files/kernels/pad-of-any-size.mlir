// test: run
// Widths and sizes that are known only at run time: a border, a crop, and a source without elements.
func.func @doubled(%x: tensor<?xi32>, %low: index, %high: index, %value: i32) attributes {no_inline} {
  %first = arith.constant 0 : index
  %padded = tensor.pad %x low[%low] high[%high] {
  ^bb0(%i: index):
    tensor.yield %value : i32
  } : tensor<?xi32> to tensor<?xi32>
  %size = tensor.dim %padded, %first : tensor<?xi32>
  %empty = tensor.empty(%size) : tensor<?xi32>
  %twice = linalg.add ins(%padded, %padded : tensor<?xi32>, tensor<?xi32>) outs(%empty : tensor<?xi32>) -> tensor<?xi32>
  %missing = arith.constant -1 : i32
  %shown = vector.transfer_read %twice[%first], %missing : tensor<?xi32>, vector<7xi32>
  vector.print %shown : vector<7xi32>
  return
}

func.func @main() {
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %minus_one = arith.constant -1 : index
  %seven = arith.constant 7 : i32
  %numbers = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %three = tensor.cast %numbers : tensor<3xi32> to tensor<?xi32>
  // output: ( 14, 14, 2, 4, 6, 14, -1 )
  call @doubled(%three, %two, %one, %seven) : (tensor<?xi32>, index, index, i32) -> ()
  // output: ( 4, 6, 14, 14, -1, -1, -1 )
  call @doubled(%three, %minus_one, %two, %seven) : (tensor<?xi32>, index, index, i32) -> ()
  %nothing = tensor.empty() : tensor<0xi32>
  %none = tensor.cast %nothing : tensor<0xi32> to tensor<?xi32>
  // output: ( 14, 14, 14, -1, -1, -1, -1 )
  call @doubled(%none, %one, %two, %seven) : (tensor<?xi32>, index, index, i32) -> ()
  return
}
