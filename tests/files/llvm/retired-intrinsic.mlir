// LLVM's parser would make a negation and an `llvm.fma` of this, and the second alone computes something else.
// test: build -c
llvm.func @llvm.x86.fma.vfmsub.ps(vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>

llvm.func @f(%x: vector<4xf32>) -> vector<4xf32> {
  // expected-error @+1 {{LLVM has no intrinsic llvm.x86.fma.vfmsub.ps(}}
  %y = llvm.call @llvm.x86.fma.vfmsub.ps(%x, %x, %x) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  llvm.return %y : vector<4xf32>
}
