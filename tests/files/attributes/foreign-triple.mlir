// test: build --emit llvm-ir --target x86_64-linux-gnu
// expected-error @+1 {{was made for aarch64-unknown-linux-gnu}}
module attributes {llvm.target_triple = "aarch64-unknown-linux-gnu"} {}
