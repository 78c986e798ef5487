// test: check
// stderr: inside upstream's own lowering
func.func @f() {
  // expected-error @+1 {{async.runtime.create}}
  %0 = async.runtime.create : !async.token
  return
}
