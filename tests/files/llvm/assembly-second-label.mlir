// A statement may have several labels, and come after a quote that is a character, or after a comment.
// test: opt
// expected-error @+1 {{another module needs that name too}}
llvm.func @getpid() -> i32
module attributes {llvm.module_asm = ["cmpb $'\"', %al; /* 5\"; wide */ /* two */ first: \"getpid\": ret"]} {
}
