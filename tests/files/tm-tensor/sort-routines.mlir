// test: opt --passes lower-tm-tensor
// Equal sorts share a routine. One whose result is only sliced gives no more than is used.
// CHECK-COUNT-2: func.func private @mlirc.sort
// CHECK-NOT: func.func private
// CHECK: mlirc.call_routine @[[WHOLE:[a-z.0-9]+]] {{.*}} -> tensor<100xf32>
// CHECK: mlirc.call_routine @[[WHOLE]] {{.*}} -> tensor<100xf32>
// CHECK: mlirc.call_routine {{.*}} -> tensor<7xf32>
func.func @sorts(%x: tensor<100xf32>, %y: tensor<100xf32>) -> (tensor<100xf32>, tensor<7xf32>, tensor<7xf32>) {
  %whole = tm_tensor.sort dimension(0) outs(%x : tensor<100xf32>) {
  ^bb0(%a: f32, %b: f32):
    %keeps = arith.cmpf oge, %a, %b : f32
    tm_tensor.yield %keeps : i1
  } -> tensor<100xf32>
  %other = tm_tensor.sort dimension(0) outs(%y : tensor<100xf32>) {
  ^bb0(%a: f32, %b: f32):
    %keeps = arith.cmpf oge, %a, %b : f32
    tm_tensor.yield %keeps : i1
  } -> tensor<100xf32>
  %spread = tensor.extract_slice %other[0] [7] [10] : tensor<100xf32> to tensor<7xf32>
  %cut = tm_tensor.sort dimension(0) outs(%y : tensor<100xf32>) {
  ^bb0(%a: f32, %b: f32):
    %keeps = arith.cmpf oge, %a, %b : f32
    tm_tensor.yield %keeps : i1
  } -> tensor<100xf32>
  %first = tensor.extract_slice %cut[0] [7] [1] : tensor<100xf32> to tensor<7xf32>
  return %whole, %spread, %first : tensor<100xf32>, tensor<7xf32>, tensor<7xf32>
}
