// test: run --interpret -O0
func.func @main() {
  %wide = arith.constant 32 : i32
  // expected-error @+1 {{gives poison}}
  %x = arith.shli %wide, %wide : i32
  vector.print %x : i32
  return
}
