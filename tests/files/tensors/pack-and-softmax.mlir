// test: run
// test: run --interpret
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %f0 = arith.constant 0.0 : f32
  %i0 = arith.constant 0 : i32
  %i9 = arith.constant 9 : i32
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %tiles = tensor.empty() : tensor<2x2x2xi32>
  %packed = linalg.pack %t padding_value(%i0 : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %tiles : tensor<2x3xi32> -> tensor<2x2x2xi32>
  %packed_read = vector.transfer_read %packed[%c0, %c0, %c0], %i0 : tensor<2x2x2xi32>, vector<2x2x2xi32>
  vector.print %packed_read : vector<2x2x2xi32> // output: ( ( ( 1, 2 ), ( 4, 5 ) ), ( ( 3, 0 ), ( 6, 0 ) ) )
  %plain = tensor.empty() : tensor<2x3xi32>
  %unpacked = linalg.unpack %packed outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %plain : tensor<2x2x2xi32> -> tensor<2x3xi32>
  %unpacked_read = vector.transfer_read %unpacked[%c0, %c0], %i0 : tensor<2x3xi32>, vector<2x3xi32>
  vector.print %unpacked_read : vector<2x3xi32> // output: ( ( 1, 2, 3 ), ( 4, 5, 6 ) )

  %row = arith.constant dense<[1, 2, 3, 4, 5]> : tensor<5xi32>
  %any = tensor.cast %row : tensor<5xi32> to tensor<?xi32>
  %room = tensor.empty(%c2, %c3) : tensor<?x?xi32>
  %cut = linalg.pack %any padding_value(%i9 : i32) inner_dims_pos = [0] inner_tiles = [%c3] into %room : tensor<?xi32> -> tensor<?x?xi32>
  %known = tensor.cast %cut : tensor<?x?xi32> to tensor<2x3xi32>
  %known_read = vector.transfer_read %known[%c0, %c0], %i0 : tensor<2x3xi32>, vector<2x3xi32>
  vector.print %known_read : vector<2x3xi32> // output: ( ( 1, 2, 3 ), ( 4, 5, 9 ) )
  %joined = linalg.unpack %cut inner_dims_pos = [0] inner_tiles = [%c3] into %any : tensor<?x?xi32> -> tensor<?xi32>
  func.call @show(%joined) : (tensor<?xi32>) -> () // output: ( 1, 2, 3, 4, 5 )

  // Large scores must not overflow, and a masked one gets nothing.
  %scores = arith.constant dense<[[1000.0, 1000.0], [0xFF800000, 3.0]]> : tensor<2x2xf32>
  %weights = linalg.softmax dimension(1) ins(%scores : tensor<2x2xf32>) outs(%scores : tensor<2x2xf32>) -> tensor<2x2xf32>
  %weights_read = vector.transfer_read %weights[%c0, %c0], %f0 : tensor<2x2xf32>, vector<2x2xf32>
  vector.print %weights_read : vector<2x2xf32> // output: ( ( 0.5, 0.5 ), ( 0, 1 ) )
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
