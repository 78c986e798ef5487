// test: build -c
// test: check
llvm.func @f(%x: f32) -> f32 {
  // expected-error @+1 {{LLVM has no intrinsic llvm.ctpop.f32(float, float)}}
  %y = llvm.call_intrinsic "llvm.ctpop.f32"(%x, %x) : (f32, f32) -> f32
  llvm.return %y : f32
}
