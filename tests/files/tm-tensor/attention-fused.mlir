// test: opt --passes lower-tm-tensor,fold,cse,dce,generalize,allow-polynomials,canonicalize-generics,fuse-elementwise,fuse-attention
// CHECK-COUNT-3: mlirc.kernel attention
func.func @masked(%q: tensor<6x11x8xf32>, %k: tensor<6x13x8xf32>, %v: tensor<6x13x4xf32>, %mask: tensor<6x11x13xi1>) -> tensor<6x11x4xf32> {
  %out = tensor.empty() : tensor<6x11x4xf32>
  %r = tm_tensor.attention ins(%q, %k, %v, %mask : tensor<6x11x8xf32>, tensor<6x13x8xf32>, tensor<6x13x4xf32>, tensor<6x11x13xi1>)
      outs(%out : tensor<6x11x4xf32>) -> tensor<6x11x4xf32>
  return %r : tensor<6x11x4xf32>
}

func.func @half(%q: tensor<6x11x8xf16>, %k: tensor<6x13x8xf16>, %mask: tensor<1x11x13xf16>) -> tensor<6x11x8xf16> {
  %r = tm_tensor.attention ins(%q, %k, %k, %mask : tensor<6x11x8xf16>, tensor<6x13x8xf16>, tensor<6x13x8xf16>, tensor<1x11x13xf16>)
      outs(%q : tensor<6x11x8xf16>) -> tensor<6x11x8xf16>
  return %r : tensor<6x11x8xf16>
}

func.func @dynamic(%q: tensor<?x?x?xf32>, %k: tensor<?x?x?xf32>) -> tensor<?x?x?xf32> {
  %r = tm_tensor.attention ins(%q, %k, %k : tensor<?x?x?xf32>, tensor<?x?x?xf32>, tensor<?x?x?xf32>)
      outs(%q : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  return %r : tensor<?x?x?xf32>
}
