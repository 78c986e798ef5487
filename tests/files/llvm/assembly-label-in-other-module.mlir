// The call would reach the label, and not the C library.
// test: opt
// expected-error @+1 {{another module needs that name too}}
llvm.func @getpid() -> i32
module attributes {llvm.module_asm = ["getpid: ret"]} {
}
