// test: check
// expected-error @+1 {{"sanitize_address" in its passthrough}}
llvm.func @f() attributes {passthrough = ["sanitize_address"]} {
  llvm.return
}
