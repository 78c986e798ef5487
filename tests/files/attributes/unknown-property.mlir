// test: check
func.func @f(%a: i32) -> i32 {
  // expected-error @+1 {{has no property 'saturates'}}
  %b = "arith.addi"(%a, %a) <{saturates}> : (i32, i32) -> i32
  return %b : i32
}
