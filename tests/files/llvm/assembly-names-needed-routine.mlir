// The name cannot mean both the private function and the C library's.
// test: build -c --target x86_64-linux-gnu
module attributes {llvm.module_asm = [".globl entry", "entry: jmp cbrt"]} {
  // expected-error @+1 {{assembly has that word}}
  llvm.func internal @cbrt() {
    llvm.return
  }
  func.func @root(%x: f64) -> (f64, !llvm.ptr) {
    %root = math.cbrt %x : f64
    %address = llvm.mlir.addressof @cbrt : !llvm.ptr
    return %root, %address : f64, !llvm.ptr
  }
}
