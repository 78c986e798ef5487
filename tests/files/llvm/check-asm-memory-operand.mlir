// test: check
llvm.func @f(%address: !llvm.ptr) {
  llvm.inline_asm has_side_effects operand_attrs = [{elementtype = i32}] "", "*m" %address : (!llvm.ptr) -> ()
  // expected-error @+1 {{Operand for indirect constraint must have elementtype attribute}}
  llvm.inline_asm has_side_effects "", "*m" %address : (!llvm.ptr) -> ()
  llvm.return
}
