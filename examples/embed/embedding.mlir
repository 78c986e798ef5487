// The mean of the embeddings of three tokens. A token outside the table is an error that the caller can handle.
// test: check
func.func @mean(%tokens: tensor<3xi32>) -> tensor<2xf32> {
  %table = arith.constant dense<[[1.0, 10.0], [2.0, 20.0], [4.0, 40.0], [6.0, 60.0]]> : tensor<4x2xf32>
  %rows = arith.constant 4 : i32
  %count = arith.constant dense<3.0> : tensor<2xf32>
  %zeros = arith.constant dense<0.0> : tensor<2xf32>
  %sum = linalg.generic {indexing_maps = [affine_map<(t, d) -> (t)>, affine_map<(t, d) -> (d)>],
                         iterator_types = ["reduction", "parallel"]}
      ins(%tokens : tensor<3xi32>) outs(%zeros : tensor<2xf32>) {
  ^bb0(%token: i32, %so_far: f32):
    %known = arith.cmpi ult, %token, %rows : i32
    cf.assert %known, "unknown token"
    %row = arith.index_cast %token : i32 to index
    %column = linalg.index 1 : index
    %element = tensor.extract %table[%row, %column] : tensor<4x2xf32>
    %next = arith.addf %so_far, %element : f32
    linalg.yield %next : f32
  } -> tensor<2xf32>
  %mean = arith.divf %sum, %count : tensor<2xf32>
  return %mean : tensor<2xf32>
}
