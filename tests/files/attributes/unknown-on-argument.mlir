// test: check
// expected-error @+1 {{'llvm.inalloca', which mlirc does not support}}
llvm.func @f(!llvm.ptr {llvm.inalloca = i32})
