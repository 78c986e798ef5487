// test: build --emit llvm-ir
func.func private @register(() -> ())
func.func private @callback() {
  %code = arith.constant 1 : i32
  eh.raise %code, "no"
  return
}
func.func @install() {
  %callback = constant @callback : () -> ()
  // expected-error @+1 {{shares a function value with external code}}
  call @register(%callback) : (() -> ()) -> ()
  return
}
