// test: check --target aarch64-linux-gnu
llvm.func internal x86_stdcallcc @unseen() { llvm.return }
// expected-error @+1 {{uses the calling convention 'x86_stdcallcc', which mlirc lacks on aarch64}}
llvm.func x86_stdcallcc @exported() { llvm.return }
