// test: check
func.func @scatter(%updates: tensor<2xf32>, %at: tensor<2x1xi32>, %x: tensor<5xf32>) {
  // expected-error @+1 {{dimension_map must name different dimensions of tensor<5xf32>}}
  %r = tm_tensor.scatter {dimension_map = array<i64: 1>} unique_indices(true) ins(%updates, %at : tensor<2xf32>, tensor<2x1xi32>) outs(%x : tensor<5xf32>) {
  ^bb0(%update: f32, %old: f32):
    tm_tensor.yield %update : f32
  } -> tensor<5xf32>
  return
}

func.func @sort(%x: tensor<5xf32>) {
  // expected-error @+1 {{region must take two elements of each output and yield i1}}
  %r = tm_tensor.sort dimension(0) outs(%x : tensor<5xf32>) {
  ^bb0(%a: f32, %b: f32):
    tm_tensor.yield %a : f32
  } -> tensor<5xf32>
  return
}

func.func @attention(%q: tensor<2x3x4xf32>, %k: tensor<2x3x5xf32>) {
  // expected-error @+1 {{has tensor<2x3x5xf32> where it needs the shape of tensor<2x3x4xf32>}}
  %r = tm_tensor.attention ins(%q, %k, %q : tensor<2x3x4xf32>, tensor<2x3x5xf32>, tensor<2x3x4xf32>) outs(%q : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}
