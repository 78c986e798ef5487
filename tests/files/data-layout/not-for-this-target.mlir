// test: build --emit llvm-ir --target armv7-unknown-linux-gnueabihf
// expected-error @+1 {{cannot honour: index can be 32 bits wide there}}
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 64 : i64>} {
  func.func @main() {
    return
  }
}
