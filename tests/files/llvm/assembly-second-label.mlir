// A statement may have several labels.
// test: opt
// expected-error @+1 {{another module needs that name too}}
llvm.func @getpid() -> i32
module attributes {llvm.module_asm = ["first: getpid: ret"]} {
}
