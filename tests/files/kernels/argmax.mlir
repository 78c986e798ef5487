// test: run
// test: run -O2 --cpu native
// The first of equal maxima wins. As the body is written, nothing wins after a NaN.
// output: 70
// output: 49
func.func private @argmax(%x: tensor<?xf32>) -> index attributes {no_inline} {
  %lowest = arith.constant dense<0xFF800000> : tensor<f32>
  %first = arith.constant dense<0> : tensor<index>
  %best:2 = linalg.generic {indexing_maps = [affine_map<(j) -> (j)>, affine_map<(j) -> ()>, affine_map<(j) -> ()>], iterator_types = ["reduction"]}
      ins(%x : tensor<?xf32>) outs(%lowest, %first : tensor<f32>, tensor<index>) {
  ^bb0(%in: f32, %value: f32, %place: index):
    %j = linalg.index 0 : index
    %larger = arith.maximumf %in, %value : f32
    %wins = arith.cmpf ogt, %in, %value : f32
    %where = arith.select %wins, %j, %place : index
    linalg.yield %larger, %where : f32, index
  } -> (tensor<f32>, tensor<index>)
  %place = tensor.extract %best#1[] : tensor<index>
  return %place : index
}

func.func @main() {
  %length = arith.constant 300 : index
  %period = arith.constant 71 : index
  %saw = tensor.generate %length {
  ^bb0(%j: index):
    %phase = arith.remui %j, %period : index
    %number = arith.index_cast %phase : index to i32
    %element = arith.sitofp %number : i32 to f32
    tensor.yield %element : f32
  } : tensor<?xf32>
  %a = func.call @argmax(%saw) : (tensor<?xf32>) -> index
  vector.print %a : index
  %nan = arith.constant 0x7FC00000 : f32
  %c50 = arith.constant 50 : index
  %spoilt = tensor.insert %nan into %saw[%c50] : tensor<?xf32>
  %b = func.call @argmax(%spoilt) : (tensor<?xf32>) -> index
  vector.print %b : index
  return
}
