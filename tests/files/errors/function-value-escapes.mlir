// test: build --emit llvm-ir
// A function that can fail is given to C by its plain entry, which ends the program on an error.
// CHECK: call void @__mlirc_error_exit
func.func private @register(() -> ())
func.func private @callback() {
  %code = arith.constant 1 : i32
  eh.raise %code, "no"
  return
}
func.func @install() {
  %callback = constant @callback : () -> ()
  call @register(%callback) : (() -> ()) -> ()
  return
}
