// test: run
// test: run --interpret
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %i0 = arith.constant 0 : i32
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %column = tensor.extract_slice %t[0, %c1] [2, 1] [1, 1] : tensor<2x3xi32> to tensor<2xi32>
  %column_read = vector.transfer_read %column[%c0], %i0 : tensor<2xi32>, vector<2xi32>
  vector.print %column_read : vector<2xi32> // output: ( 2, 5 )
  %spread = tensor.insert_slice %column into %t[1, 0] [1, 2] [1, 2] : tensor<2xi32> into tensor<2x3xi32>
  %spread_read = vector.transfer_read %spread[%c0, %c0], %i0 : tensor<2x3xi32>, vector<2x3xi32>
  vector.print %spread_read : vector<2x3xi32> // output: ( ( 1, 2, 3 ), ( 2, 5, 5 ) )
  // The rows of this slice are not next to each other.
  %right = tensor.extract_slice %t[0, 1] [2, %c2] [1, 1] : tensor<2x3xi32> to tensor<2x?xi32>
  %flat = tensor.collapse_shape %right [[0, 1]] : tensor<2x?xi32> into tensor<?xi32>
  func.call @show(%flat) : (tensor<?xi32>) -> () // output: ( 2, 3, 5, 6 )
  %expanded = tensor.expand_shape %flat [[0, 1]] output_shape [%c1, 4] : tensor<?xi32> into tensor<?x4xi32>
  %row = tensor.cast %expanded : tensor<?x4xi32> to tensor<1x4xi32>
  %row_read = vector.transfer_read %row[%c0, %c0], %i0 : tensor<1x4xi32>, vector<1x4xi32>
  vector.print %row_read : vector<1x4xi32> // output: ( ( 2, 3, 5, 6 ) )
  %shape = tensor.from_elements %c3, %c2 : tensor<2xindex>
  %tall = tensor.reshape %t(%shape) : (tensor<2x3xi32>, tensor<2xindex>) -> tensor<3x2xi32>
  %tall_read = vector.transfer_read %tall[%c0, %c0], %i0 : tensor<3x2xi32>, vector<3x2xi32>
  vector.print %tall_read : vector<3x2xi32> // output: ( ( 1, 2 ), ( 3, 4 ), ( 5, 6 ) )
  %doubled = arith.addi %flat, %flat : tensor<?xi32>
  %joined = tensor.concat dim(0) %doubled, %column, %flat : (tensor<?xi32>, tensor<2xi32>, tensor<?xi32>) -> tensor<?xi32>
  func.call @show(%joined) : (tensor<?xi32>) -> () // output: ( 4, 6, 10, 12, 2, 5, 2, 3, 5, 6 )
  return
}

func.func private @show(%t: tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  vector.print punctuation <open>
  scf.for %k = %c0 to %n step %c1 {
    %later = arith.cmpi ne, %k, %c0 : index
    scf.if %later {
      vector.print punctuation <comma>
    }
    %x = tensor.extract %t[%k] : tensor<?xi32>
    vector.print %x : i32 punctuation <no_punctuation>
  }
  vector.print punctuation <close>
  vector.print punctuation <newline>
  return
}
