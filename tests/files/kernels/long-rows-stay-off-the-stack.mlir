// test: build --emit llvm-ir
// CHECK-NOT: alloca {{.*}}16000
// CHECK: call {{.*}} @__mlirc_workspace_acquire
// CHECK-NOT: alloca {{.*}}16000
func.func @softmax(%x: tensor<4x16000xf64>) -> tensor<4x16000xf64> {
  %empty = tensor.empty() : tensor<4x16000xf64>
  %y = linalg.softmax dimension(1) ins(%x : tensor<4x16000xf64>) outs(%empty : tensor<4x16000xf64>) -> tensor<4x16000xf64>
  return %y : tensor<4x16000xf64>
}
