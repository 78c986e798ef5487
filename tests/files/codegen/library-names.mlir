// test: run --input 0
// A private function does not capture the call that a math op makes.
func.func private @expf(%x: f32) -> f32 attributes {no_inline} {
  %e = math.exp %x : f32
  %twice = arith.addf %e, %e : f32
  return %twice : f32
}

func.func @main(%x: f32) -> f32 {
  %y = func.call @expf(%x) : (f32) -> f32
  return %y : f32 // output: 2.000000
}
