// test: check --target wasm32-wasi
// expected-error @+1 {{was made for aarch64-unknown-linux-gnu}}
module attributes {llvm.target_triple = "aarch64-unknown-linux-gnu"} {}
