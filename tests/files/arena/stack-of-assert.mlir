// This routine is none of the compiler's small helpers, whatever its name.
// test: build --arena --target thumbv7em-none-eabihf --emit header
// CHECK: Add the stack that these take: __assert_func.
llvm.func @__assert_func(!llvm.ptr, i32, !llvm.ptr, !llvm.ptr)
func.func @report(%text: !llvm.ptr, %line: i32) {
  llvm.call @__assert_func(%text, %line, %text, %text) : (!llvm.ptr, i32, !llvm.ptr, !llvm.ptr) -> ()
  return
}
