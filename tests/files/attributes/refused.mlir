// test: check
// expected-error @+1 {{'garbageCollector', which mlirc does not support}}
llvm.func @f() attributes {garbageCollector = "shadow-stack"}
