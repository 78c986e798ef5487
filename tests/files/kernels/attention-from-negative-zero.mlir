// A product that starts from -0 is not one that starts from 0.
// test: run
// output: tensor<2xf32>
// output: [-0.000000, -0.000000]
!t = tensor<16x16xf32>
func.func @main() -> tensor<2xf32> {
  %q = arith.constant dense<1.0> : tensor<16x16xf32>
  %v = arith.constant dense<-0.0> : tensor<16x16xf32>
  %r = call @f(%q, %q, %v) : (tensor<16x16xf32>, tensor<16x16xf32>, tensor<16x16xf32>) -> tensor<16x16xf32>
  %s = tensor.extract_slice %r[0, 0][1, 2][1, 1] : tensor<16x16xf32> to tensor<2xf32>
  return %s : tensor<2xf32>
}
func.func @f(%q:!t, %k:!t, %v:!t) -> !t attributes {no_inline} {
  %z = arith.constant dense<-0.0> : !t
  %e = tensor.empty() : !t
  %s = linalg.matmul ins(%q, %k:!t, !t) outs(%z:!t) -> !t
  %p = linalg.softmax dimension(1) ins(%s:!t) outs(%e:!t) -> !t
  %r = linalg.matmul ins(%p, %v:!t, !t) outs(%z:!t) -> !t
  return %r : !t
}
