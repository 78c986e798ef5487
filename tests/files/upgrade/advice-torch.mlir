// test: check
// stderr: linalg-on-tensors
// expected-error @+1 {{dialect 'torch'}}
func.func private @forward(!torch.vtensor<[2],f32>)
