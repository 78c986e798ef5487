// test: build -c
// test: check
llvm.func @f(%x: i32) -> i32 {
  // expected-error @+1 {{has constraints that LLVM rejects: failed to parse constraints}}
  %y = llvm.inline_asm "", "=r,0," %x : (i32) -> i32
  llvm.return %y : i32
}
