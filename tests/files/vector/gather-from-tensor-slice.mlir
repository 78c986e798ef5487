// Offsets count the elements of the tensor, not those of the buffer that it is a slice of.
// test: run
// test: run -O0
// output: ( 1, 4, 5, 8 )
// output: ( ( 0, -1 ), ( -2, -3 ), ( -4, 9 ) )
func.func @lanes(%whole: tensor<?x4xi32>, %rows: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %offsets = arith.constant dense<[0, 1, 2, 3]> : vector<4xi32>
  %values = arith.constant dense<[-1, -2, -3, -4]> : vector<4xi32>
  %all = arith.constant dense<true> : vector<4xi1>
  %slice = tensor.extract_slice %whole[0, 0] [%rows, 2] [1, 1] : tensor<?x4xi32> to tensor<?x2xi32>
  %gathered = vector.gather %slice[%c0, %c1] [%offsets], %all, %values
    : tensor<?x2xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %gathered : vector<4xi32>
  %written = vector.scatter %slice[%c0, %c1] [%offsets], %all, %values
    : tensor<?x2xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> -> tensor<?x2xi32>
  %read = vector.transfer_read %written[%c0, %c0], %zero : tensor<?x2xi32>, vector<3x2xi32>
  vector.print %read : vector<3x2xi32>
  return
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %numbers = arith.constant dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]> : tensor<3x4xi32>
  %whole = tensor.cast %numbers : tensor<3x4xi32> to tensor<?x4xi32>
  call @lanes(%whole, %c3) : (tensor<?x4xi32>, index) -> ()
  return
}
