// test: opt --passes generalize,fold-constants
// CHECK-LABEL: @scales
// CHECK: dense<[2.0{{.*}}, 3.0{{.*}}]>
// CHECK-NOT: math.sqrt
func.func @scales() -> tensor<2xf32> {
  %variance = arith.constant dense<[4.0, 9.0]> : tensor<2xf32>
  %empty = tensor.empty() : tensor<2xf32>
  %root = linalg.sqrt ins(%variance : tensor<2xf32>) outs(%empty : tensor<2xf32>) -> tensor<2xf32>
  return %root : tensor<2xf32>
}
// CHECK-LABEL: @widened
// CHECK: arith.sitofp
func.func @widened() -> tensor<2xf32> {
  %bytes = arith.constant dense<[4, 9]> : tensor<2xi8>
  %empty = tensor.empty() : tensor<2xf32>
  %wide = linalg.copy ins(%bytes : tensor<2xi8>) outs(%empty : tensor<2xf32>) -> tensor<2xf32>
  return %wide : tensor<2xf32>
}
// The bits of a NaN depend on the CPU.
// CHECK-LABEL: @nan
// CHECK: math.sqrt
func.func @nan() -> tensor<2xf32> {
  %negative = arith.constant dense<[-4.0, 9.0]> : tensor<2xf32>
  %empty = tensor.empty() : tensor<2xf32>
  %root = linalg.sqrt ins(%negative : tensor<2xf32>) outs(%empty : tensor<2xf32>) -> tensor<2xf32>
  return %root : tensor<2xf32>
}
