// test: check
// stderr: mlirc does not offload
func.func @f() {
  // expected-error @+1 {{omp.target}}
  omp.target {
    omp.terminator
  }
  return
}
