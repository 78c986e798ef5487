// test: check
#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
// expected-error @+1 {{sparse encoding}}
func.func private @f(tensor<4x4xf32, #csr>)
