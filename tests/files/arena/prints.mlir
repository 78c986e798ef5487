// test: build --arena -c
func.func @show(%x: i32) {
  // expected-error @+1 {{this prints, which --arena rules out}}
  vector.print %x : i32
  return
}
