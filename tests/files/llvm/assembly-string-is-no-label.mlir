// Neither a semicolon nor a colon means anything inside a string or a comment.
// test: opt
// CHECK: llvm.func @puts
llvm.func @puts(!llvm.ptr) -> i32
module attributes {llvm.module_asm = [".asciz \"a \\\"quote; puts: failed\"", "/* Note:", "puts: is not ours */ nop # nor; puts: here"]} {
}
llvm.func @greet(%text: !llvm.ptr) -> i32 {
  %status = llvm.call @puts(%text) : (!llvm.ptr) -> i32
  llvm.return %status : i32
}
