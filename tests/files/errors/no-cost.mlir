// An invoke of a function that cannot fail is a plain call, though another function of the module can.
// test: build --emit llvm-ir -O2
// CHECK-LABEL: define {{.*}}i32 @with_invoke(
// CHECK-NOT: {{alloca|extractvalue|__mlirc_error|\.status}}
// CHECK: call {{.*}}i32 @step(i32
// CHECK-NOT: {{alloca|extractvalue|__mlirc_error|\.status}}
// CHECK: ret i32
func.func @step(%x: i32) -> i32 attributes {no_inline} {
  %square = arith.muli %x, %x : i32
  return %square : i32
}
func.func @with_invoke(%start: i32, %limit: i32) -> i32 {
  cf.br ^again(%start : i32)
^again(%x: i32):
  eh.invoke @step(%x) label ^test ^error : (i32) -> i32
^test(%next: i32):
  %is_small = arith.cmpi slt, %next, %limit : i32
  cf.cond_br %is_small, ^again(%next : i32), ^done(%next : i32)
^error(%e: !eh.error):
  eh.rethrow %e
  cf.br ^done(%start : i32)
^done(%result: i32):
  return %result : i32
}
func.func @fails(%code: i32) {
  eh.raise %code, "always"
  return
}
