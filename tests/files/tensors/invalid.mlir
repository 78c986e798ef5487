// test: check
func.func @f0(%t: tensor<2x3xf32>, %x: f32, %k: index) {
  // expected-error @+1 {{needs 2 indices}}
  %r = tensor.extract %t[%k] : tensor<2x3xf32>
  return
}

func.func @f1(%t: tensor<2x3xf32>, %x: f32, %k: index) {
  // expected-error @+1 {{needs 1 dynamic sizes}}
  %r = tensor.empty() : tensor<?xf32>
  return
}

func.func @f2(%t: tensor<2x3xf32>, %x: f32, %k: index) {
  // expected-error @+1 {{cannot cast}}
  %r = tensor.cast %t : tensor<2x3xf32> to tensor<3x?xf32>
  return
}

func.func @f3(%t: tensor<2x3xf32>, %x: f32, %k: index) {
  // expected-error @+1 {{do not fill}}
  %r = tensor.from_elements %x : tensor<2xf32>
  return
}

func.func @f4(%t: tensor<2x3xf32>, %x: f32, %k: index) {
  // expected-error @+1 {{out of bounds}}
  %r = tensor.extract_slice %t[0, 2] [2, 2] [1, 1] : tensor<2x3xf32> to tensor<2x2xf32>
  return
}

func.func @f5(%t: tensor<2x3xf32>, %x: f32, %k: index) {
  // expected-error @+1 {{add up to 4}}
  %r = tensor.concat dim(0) %t, %t : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<5x3xf32>
  return
}

func.func @f6(%t: tensor<2x3xf32>, %x: f32, %k: index) {
  // expected-error @+1 {{into tensor<6xf32>}}
  %r = tensor.collapse_shape %t [[0, 1]] : tensor<2x3xf32> into tensor<5xf32>
  return
}

func.func @f7(%t: tensor<2x3xf32>, %x: f32, %k: index) {
  // expected-error @+1 {{needs the tiled type}}
  %r = linalg.pack %t inner_dims_pos = [1] inner_tiles = [2] into %t : tensor<2x3xf32> -> tensor<2x3xf32>
  return
}

func.func @f8(%t: tensor<2x3xf32>, %x: f32, %k: index) {
  // expected-error @+1 {{below the rank}}
  %r = linalg.softmax dimension(2) ins(%t : tensor<2x3xf32>) outs(%t : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

func.func @f9(%t: tensor<2x3xf32>, %x: f32, %k: index) {
  // expected-error @+1 {{one shape}}
  %r = bufferization.to_buffer %t : tensor<2x3xf32> to memref<3x2xf32>
  return
}
