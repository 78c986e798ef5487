// test: run --input 1.00390625000001 --input -1.00390625 --input 72339069014638593
// Narrowing rounds once, and in the direction that is asked for. A bf16 steps by 1/128 from 1.
func.func @main(%above_tie: f64, %tie: f32, %large: i64) {
  %once = arith.truncf %above_tie : f64 to bf16
  vector.print %once : bf16 // output: 1.00781
  %even = arith.truncf %tie : f32 to bf16
  vector.print %even : bf16 // output: -1
  %away = arith.truncf %tie to_nearest_away : f32 to bf16
  vector.print %away : bf16 // output: -1.00781
  %down = arith.truncf %tie downward : f32 to bf16
  vector.print %down : bf16 // output: -1.00781
  %up = arith.truncf %tie upward : f32 to bf16
  vector.print %up : bf16 // output: -1
  %toward_zero = arith.truncf %above_tie toward_zero : f64 to bf16
  vector.print %toward_zero : bf16 // output: 1
  // 2^56 + 2^48 + 1, which an f64 would round to a tie.
  %converted = arith.sitofp %large : i64 to bf16
  vector.print %converted : bf16 // output: 7.26205e+16
  return
}
