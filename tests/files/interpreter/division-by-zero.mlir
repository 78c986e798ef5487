// test: run --interpret -O0
func.func @main() {
  %zero = arith.constant 0 : i32
  // expected-error @+1 {{divides by zero}}
  %x = arith.divui %zero, %zero : i32
  return
}
