// test: run --interpret -O0
func.func @main() {
  %one = arith.constant 1 : i32
  // expected-error @+1 {{the interpreter does not cover 'llvm.alloca'}}
  %p = llvm.alloca %one x i8 : (i32) -> !llvm.ptr
  return
}
