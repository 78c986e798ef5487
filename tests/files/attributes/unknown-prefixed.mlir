// test: check
// expected-error @+1 {{'llvm.bareptr', which mlirc does not support}}
func.func private @f(memref<4xf32>) attributes {llvm.bareptr}
