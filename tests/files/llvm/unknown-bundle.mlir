// test: check
llvm.func @f() {
  // expected-error @+1 {{has the operand bundle "mine"}}
  llvm.call @f() ["mine"()] : () -> ()
  llvm.return
}
