// Neither a semicolon nor a colon means anything inside a string.
// test: opt
// CHECK: llvm.func @puts
llvm.func @puts(!llvm.ptr) -> i32
module attributes {llvm.module_asm = [".asciz \"a \\\"quote; puts: failed\""]} {
}
llvm.func @greet(%text: !llvm.ptr) -> i32 {
  %status = llvm.call @puts(%text) : (!llvm.ptr) -> i32
  llvm.return %status : i32
}
