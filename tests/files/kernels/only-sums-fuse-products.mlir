// test: build --emit llvm-ir --target aarch64-linux-gnu
#each = affine_map<(i) -> (i)>

// CHECK-NOT: {{contract|afn|arcp}}
// CHECK: fmul <
// CHECK: fdiv <
// CHECK: fadd <
// CHECK: call <{{.*}} @llvm.fma
func.func @both(%x: tensor<64xf32>, %y: f32, %start: tensor<f32>) -> (tensor<64xf32>, tensor<f32>) {
  %mapped = linalg.generic {indexing_maps = [#each], iterator_types = ["parallel"]} outs(%x : tensor<64xf32>) {
  ^bb0(%a: f32):
    %product = arith.mulf %a, %y : f32
    %quotient = arith.divf %a, %y : f32
    %sum = arith.addf %product, %quotient : f32
    linalg.yield %sum : f32
  } -> tensor<64xf32>
  %dot = linalg.dot ins(%mapped, %mapped : tensor<64xf32>, tensor<64xf32>) outs(%start : tensor<f32>) -> tensor<f32>
  return %mapped, %dot : tensor<64xf32>, tensor<f32>
}
