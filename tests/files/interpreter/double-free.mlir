// test: run --interpret -O0
func.func @main() {
  %m = memref.alloc() : memref<i32>
  memref.dealloc %m : memref<i32>
  // expected-error @+1 {{frees a buffer twice}}
  memref.dealloc %m : memref<i32>
  return
}
