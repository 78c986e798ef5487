// test: opt --passes lower-shapes,decompose-tensors,generalize,canonicalize-generics,fuse-elementwise,dce
// A region does not keep two ops from being fused.
// CHECK-NOT: shape.assuming
// CHECK: arith.addf
// CHECK-NEXT: arith.mulf
func.func @chain(%ok: i1, %x: tensor<8xf32>) -> tensor<8xf32> {
  %w = shape.cstr_require %ok, "not ok"
  %sum = shape.assuming %w -> (tensor<8xf32>) {
    %r = arith.addf %x, %x : tensor<8xf32>
    shape.assuming_yield %r : tensor<8xf32>
  }
  %product = shape.assuming %w -> (tensor<8xf32>) {
    %r = arith.mulf %sum, %x : tensor<8xf32>
    shape.assuming_yield %r : tensor<8xf32>
  }
  return %product : tensor<8xf32>
}
