// The bound does not cover such a routine, and the header says so.
// test: build --arena --target thumbv7em-none-eabihf --emit header
// CHECK: Add the stack that these take: snprintf.
llvm.func @snprintf(!llvm.ptr, i32, !llvm.ptr, ...) -> i32
func.func @show(%to: !llvm.ptr, %size: i32, %format: !llvm.ptr, %x: f64) -> i32 {
  %n = llvm.call @snprintf(%to, %size, %format, %x) vararg(!llvm.func<i32 (ptr, i32, ptr, ...)>) : (!llvm.ptr, i32, !llvm.ptr, f64) -> i32
  return %n : i32
}
