// test: check
// stderr: from before MLIR 17
func @f() {
  // expected-error @+1 {{unknown op 'constant'}}
  %zero = constant 0 : index
  return
}
