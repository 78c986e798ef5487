// This is how a C compiler writes a static variable. The comment before it opens no other.
// test: opt
// expected-error @+1 {{another module needs that name too}}
llvm.mlir.global external @count$1() : i32
module attributes {llvm.module_asm = ["nop #from src/*.S", "here: #.globl count$1", ".local count$1", ".comm count$1,4,4"]} {
}
