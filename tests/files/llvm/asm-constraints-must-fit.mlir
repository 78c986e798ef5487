// test: build --emit asm
// test: check
func.func @main() {
  %one = arith.constant 1 : i32
  // expected-error @+1 {{has constraints for 2 operands and 1 results, but is given 1 and 1}}
  %copy = llvm.inline_asm has_side_effects "", "=r,r,r" %one : (i32) -> i32
  return
}
