// The alias that `.weakref` makes is local to its file.
// test: opt
// expected-error @+1 {{another module needs that name too}}
llvm.func @getpid() -> i32
module attributes {llvm.module_asm = [".weakref getpid, other"]} {
}
