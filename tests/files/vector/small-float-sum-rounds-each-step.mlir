// test: run
// test: run --interpret
func.func @main() {
  // 16 + 1 is a tie, which rounds back to 16.
  %terms = arith.constant dense<[16.0, 1.0, 1.0, 1.0, 1.0]> : vector<5xf8E4M3FN>
  %sum = vector.reduction <add>, %terms : vector<5xf8E4M3FN> into f8E4M3FN
  %wide = arith.extf %sum : f8E4M3FN to f32
  // output: 16
  vector.print %wide : f32
  return
}
