// The second does not start in the section where the first has ended.
// test: build --emit llvm-ir --target x86_64-linux-gnu
// CHECK: module asm ".data"
// CHECK-NEXT: module asm ".text"
// CHECK-NEXT: module asm "nop"
module attributes {llvm.module_asm = [".data"]} {
  module attributes {llvm.module_asm = ["nop"]} {
  }
}
