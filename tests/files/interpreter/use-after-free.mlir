// test: run --interpret -O0
func.func @main() {
  %m = memref.alloc() : memref<i32>
  memref.dealloc %m : memref<i32>
  // expected-error @+1 {{uses a buffer after it was freed}}
  %x = memref.load %m[] : memref<i32>
  return
}
