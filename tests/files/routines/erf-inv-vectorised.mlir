// `erf_inv` is straight-line code, so it has vectors and calls no library.
// test: build --emit llvm-ir --target x86_64-linux-gnu --cpu x86-64-v3
// CHECK-NOT: @logf
// CHECK: @llvm.sqrt.v{{[0-9]+}}f32
// CHECK-NOT: @logf
func.func @quantiles(%x: tensor<1024xf32>) -> tensor<1024xf32> {
  %y = chlo.erf_inv %x : tensor<1024xf32> -> tensor<1024xf32>
  return %y : tensor<1024xf32>
}
