// test: opt --passes add-checks
// A remainder is below its divisor only if that is not zero.
// CHECK-LABEL: @maybe_empty
// CHECK: is out of bounds
func.func @maybe_empty(%t: tensor<?xf32>, %x: index) -> f32 {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %i = arith.remui %x, %n : index
  %element = tensor.extract %t[%i] : tensor<?xf32>
  return %element : f32
}

// CHECK-LABEL: @never_empty
// CHECK-NOT: is out of bounds
func.func @never_empty(%t: tensor<5xf32>, %x: index) -> f32 {
  %n = arith.constant 5 : index
  %i = arith.remui %x, %n : index
  %element = tensor.extract %t[%i] : tensor<5xf32>
  return %element : f32
}
