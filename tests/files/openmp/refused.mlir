// test: check
func.func @doacross(%n: i32) {
  // expected-error @+1 {{no doacross loops}}
  omp.wsloop ordered(1) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  return
}

func.func @shared_tensor(%t: tensor<f32>) {
  // expected-error @+1 {{uses a tensor from outside}}
  omp.parallel {
    %x = tensor.extract %t[] : tensor<f32>
    omp.terminator
  }
  return
}
