// test: run
func.func @power(%x: f64, %n: i64) attributes {no_inline} {
  %y = math.fpowi %x, %n : f64, i64
  vector.print %y : f64
  return
}

func.func @main() {
  // The square overflows, but its reciprocal does not underflow.
  %large = arith.constant 1.0e20 : f32
  %minus_two = arith.constant -2 : i32
  %small = math.fpowi %large, %minus_two : f32, i32
  %bits = arith.bitcast %small : f32 to i32
  // output: 71362
  vector.print %bits : i32
  // Repeated squaring would be wrong in the second digit.
  %near_one = arith.constant 0xBFF0000000000001 : f64
  %odd = arith.constant 9007199254740993 : i64
  // output: -7.38906
  call @power(%near_one, %odd) : (f64, i64) -> ()
  return
}
