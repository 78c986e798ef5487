// test: check
// Errors of several kinds, in several functions, are reported in one run.
func.func @kinds(%x: i32, %y: f32) {
  // expected-error @+1 {{the result must be wider}}
  %0 = arith.extsi %x : i32 to i8
  // expected-error @+1 {{must be a signless integer}}
  %1 = arith.addi %y, %y : f32
  return
}

func.func @early_return(%x: i32) {
  // expected-error @+1 {{must be the last op of its block}}
  return
  vector.print %x : i32
}

func.func @no_terminator(%x: i32) {
  // expected-error @+1 {{ends a block, but is not a terminator}}
  %0 = arith.addi %x, %x : i32
}
