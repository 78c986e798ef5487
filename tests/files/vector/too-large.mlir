// test: build --emit llvm-ir
func.func @main() {
  // expected-error @+1 {{above the limit of 1048576 elements}}
  %huge = arith.constant dense<1.0> : vector<65536x65536xf32>
  vector.print %huge : vector<65536x65536xf32>
  return
}
