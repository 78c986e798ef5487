// test: check
// stderr: compiles for CPUs
func.func @f() {
  // expected-error @+1 {{dialect 'gpu'}}
  %0 = gpu.thread_id x
  return
}
