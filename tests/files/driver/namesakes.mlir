// Each module calls its own @number, and the outermost is exported.
// test: run
// output: 1
// output: 2
module @inner {
  // expected-warning @+1 {{this @number is not exported}}
  func.func @number() -> i32 {
    %x = arith.constant 2 : i32
    return %x : i32
  }
  func.func @inner_number() -> i32 {
    %x = call @number() : () -> i32
    return %x : i32
  }
}

func.func private @inner_number() -> i32

func.func @number() -> i32 {
  %x = arith.constant 1 : i32
  return %x : i32
}

func.func @main() {
  %a = call @number() : () -> i32
  %b = call @inner_number() : () -> i32
  vector.print %a : i32
  vector.print %b : i32
  return
}
