// test: check
llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>, #llvm.mlir.module_flag<min, "sign-return-address", 0 : i32>]
// expected-error @+1 {{sets "override-stack-alignment"}}
llvm.module_flags [#llvm.mlir.module_flag<error, "override-stack-alignment", 8 : i32>]
