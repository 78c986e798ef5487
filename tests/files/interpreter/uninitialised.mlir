// test: run --interpret -O0
func.func @main() {
  %m = memref.alloca() : memref<i32>
  %harmless = memref.load %m[] : memref<i32>
  // expected-error @+1 {{reads an element that was never written}}
  %x = memref.load %m[] : memref<i32>
  %y = arith.addi %x, %x : i32
  vector.print %y : i32
  return
}
