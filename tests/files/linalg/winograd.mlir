// test: run
// The three transforms, around an elementwise product, add the plain convolution to 1000. The last filter is one column.
// output: ( ( 1087, 1027, 1051, 1068 ), ( 1052, 1062, 1086, 1054 ) )
// output: ( ( 1087, 1027, 1051, 1068, 1029, 1053, 1028, 1087 ), ( 1052, 1062, 1086, 1054, 1064, 1067, 1070, 1052 ), ( 1066, 1076, 1051, 1047, 1057, 1081, 1077, 1066 ), ( 1087, 1069, 1065, 1061, 1050, 1074, 1070, 1087 ) )
// output: ( ( 1025, 1024, 1020, 1020 ) )
func.func @entry(%h: index, %w: index) -> f32 {
  %square = arith.muli %h, %h : index
  %number = affine.apply affine_map<(s, w) -> ((s + 3 * w) mod 7)>(%square, %w)
  %integer = arith.index_cast %number : index to i32
  %x = arith.sitofp %integer : i32 to f32
  return %x : f32
}

func.func @f_2_3() {
  %image = tensor.generate {
  ^bb0(%n: index, %h: index, %w: index, %c: index):
    %x = func.call @entry(%h, %w) : (index, index) -> f32
    tensor.yield %x : f32
  } : tensor<1x6x4x1xf32>
  %filter = tensor.generate {
  ^bb0(%n: index, %h: index, %w: index, %c: index):
    %x = func.call @entry(%h, %w) : (index, index) -> f32
    tensor.yield %x : f32
  } : tensor<1x3x3x1xf32>
  %for_filter = tensor.empty() : tensor<4x4x1x1xf32>
  %for_tiles = tensor.empty() : tensor<4x4x2x1x1x1xf32>
  %start = arith.constant dense<1000.0> : tensor<1x4x2x1xf32>
  %g = linalg.winograd_filter_transform fmr(F_2_3) ins(%filter : tensor<1x3x3x1xf32>) outs(%for_filter : tensor<4x4x1x1xf32>) -> tensor<4x4x1x1xf32>
  %d = linalg.winograd_input_transform fmr(F_2_3) ins(%image : tensor<1x6x4x1xf32>) outs(%for_tiles : tensor<4x4x2x1x1x1xf32>) -> tensor<4x4x2x1x1x1xf32>
  %spread = linalg.broadcast ins(%g : tensor<4x4x1x1xf32>) outs(%for_tiles : tensor<4x4x2x1x1x1xf32>) dimensions = [2, 3]
  %product = arith.mulf %spread, %d : tensor<4x4x2x1x1x1xf32>
  %y = linalg.winograd_output_transform fmr(F_2_3) ins(%product : tensor<4x4x2x1x1x1xf32>) outs(%start : tensor<1x4x2x1xf32>) -> tensor<1x4x2x1xf32>
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %v = vector.transfer_read %y[%c0, %c0, %c0, %c0], %pad {permutation_map = affine_map<(n, h, w, c) -> (w, h)>} : tensor<1x4x2x1xf32>, vector<2x4xf32>
  %whole = math.round %v : vector<2x4xf32>
  vector.print %whole : vector<2x4xf32>
  return
}

func.func @f_4_3() {
  %image = tensor.generate {
  ^bb0(%n: index, %h: index, %w: index, %c: index):
    %x = func.call @entry(%h, %w) : (index, index) -> f32
    tensor.yield %x : f32
  } : tensor<1x10x6x1xf32>
  %filter = tensor.generate {
  ^bb0(%n: index, %h: index, %w: index, %c: index):
    %x = func.call @entry(%h, %w) : (index, index) -> f32
    tensor.yield %x : f32
  } : tensor<1x3x3x1xf32>
  %for_filter = tensor.empty() : tensor<6x6x1x1xf32>
  %for_tiles = tensor.empty() : tensor<6x6x2x1x1x1xf32>
  %start = arith.constant dense<1000.0> : tensor<1x8x4x1xf32>
  %g = linalg.winograd_filter_transform fmr(F_4_3) ins(%filter : tensor<1x3x3x1xf32>) outs(%for_filter : tensor<6x6x1x1xf32>) -> tensor<6x6x1x1xf32>
  %d = linalg.winograd_input_transform fmr(F_4_3) ins(%image : tensor<1x10x6x1xf32>) outs(%for_tiles : tensor<6x6x2x1x1x1xf32>) -> tensor<6x6x2x1x1x1xf32>
  %spread = linalg.broadcast ins(%g : tensor<6x6x1x1xf32>) outs(%for_tiles : tensor<6x6x2x1x1x1xf32>) dimensions = [2, 3]
  %product = arith.mulf %spread, %d : tensor<6x6x2x1x1x1xf32>
  %y = linalg.winograd_output_transform fmr(F_4_3) ins(%product : tensor<6x6x2x1x1x1xf32>) outs(%start : tensor<1x8x4x1xf32>) -> tensor<1x8x4x1xf32>
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %v = vector.transfer_read %y[%c0, %c0, %c0, %c0], %pad {permutation_map = affine_map<(n, h, w, c) -> (w, h)>} : tensor<1x8x4x1xf32>, vector<4x8xf32>
  %whole = math.round %v : vector<4x8xf32>
  vector.print %whole : vector<4x8xf32>
  return
}

func.func @f_2_5() {
  %image = tensor.generate {
  ^bb0(%n: index, %h: index, %w: index, %c: index):
    %x = func.call @entry(%h, %w) : (index, index) -> f32
    tensor.yield %x : f32
  } : tensor<1x8x1x1xf32>
  %filter = tensor.generate {
  ^bb0(%n: index, %h: index, %w: index, %c: index):
    %x = func.call @entry(%h, %w) : (index, index) -> f32
    tensor.yield %x : f32
  } : tensor<1x5x1x1xf32>
  %for_filter = tensor.empty() : tensor<6x1x1x1xf32>
  %for_tiles = tensor.empty() : tensor<6x1x2x1x1x1xf32>
  %start = arith.constant dense<1000.0> : tensor<1x4x1x1xf32>
  %g = linalg.winograd_filter_transform fmr(F_2_5) ins(%filter : tensor<1x5x1x1xf32>) outs(%for_filter : tensor<6x1x1x1xf32>) -> tensor<6x1x1x1xf32>
  %d = linalg.winograd_input_transform m(2) r(5) ins(%image : tensor<1x8x1x1xf32>) outs(%for_tiles : tensor<6x1x2x1x1x1xf32>) -> tensor<6x1x2x1x1x1xf32>
  %spread = linalg.broadcast ins(%g : tensor<6x1x1x1xf32>) outs(%for_tiles : tensor<6x1x2x1x1x1xf32>) dimensions = [2, 3]
  %product = arith.mulf %spread, %d : tensor<6x1x2x1x1x1xf32>
  %y = linalg.winograd_output_transform fmr(F_2_5) ins(%product : tensor<6x1x2x1x1x1xf32>) outs(%start : tensor<1x4x1x1xf32>) -> tensor<1x4x1x1xf32>
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %v = vector.transfer_read %y[%c0, %c0, %c0, %c0], %pad {permutation_map = affine_map<(n, h, w, c) -> (w, h)>} : tensor<1x4x1x1xf32>, vector<1x4xf32>
  %whole = math.round %v : vector<1x4xf32>
  vector.print %whole : vector<1x4xf32>
  return
}

func.func @main() {
  call @f_2_3() : () -> ()
  call @f_4_3() : () -> ()
  call @f_2_5() : () -> ()
  return
}
