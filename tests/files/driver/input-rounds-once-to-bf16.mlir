// The input is just over halfway between two values.
// test: run --input 1.003906251
// output: 1.007812
func.func @main(%x: bf16) -> bf16 {
  return %x : bf16
}
