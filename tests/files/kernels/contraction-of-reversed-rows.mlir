// A row operand that is a view with a negative stride starts at its highest address.
// test: run
// output: ( 112, 96, 80, 64, 48, 32, 16, 0 )
func.func @main() {
  %counted = tensor.generate {
  ^bb0(%i: index, %k: index):
    %number = arith.index_cast %i : index to i8
    tensor.yield %number : i8
  } : tensor<8x16xi8>
  %ones = arith.constant dense<1> : tensor<16x80xi8>
  %column = call @last_column(%counted, %ones) : (tensor<8x16xi8>, tensor<16x80xi8>) -> vector<8xi32>
  vector.print %column : vector<8xi32>
  return
}

func.func @last_column(%a: tensor<8x16xi8>, %b: tensor<16x80xi8>) -> vector<8xi32> attributes {no_inline} {
  %rows = tensor.extract_slice %a[7, 0] [8, 16] [-1, 1] : tensor<8x16xi8> to tensor<8x16xi8>
  %zero = arith.constant 0 : i32
  %empty = tensor.empty() : tensor<8x80xi32>
  %zeros = linalg.fill ins(%zero : i32) outs(%empty : tensor<8x80xi32>) -> tensor<8x80xi32>
  %product = linalg.matmul ins(%rows, %b : tensor<8x16xi8>, tensor<16x80xi8>)
      outs(%zeros : tensor<8x80xi32>) -> tensor<8x80xi32>
  %last = tensor.extract_slice %product[0, 79] [8, 1] [1, 1] : tensor<8x80xi32> to tensor<8xi32>
  %first = arith.constant 0 : index
  %column = vector.transfer_read %last[%first], %zero : tensor<8xi32>, vector<8xi32>
  return %column : vector<8xi32>
}
