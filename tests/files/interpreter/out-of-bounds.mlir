// test: run --interpret -O0
func.func @main() {
  %m = memref.alloca() : memref<2x3xi32>
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  // expected-error @+1 {{is out of bounds: [0, 3] is not within [2, 3]}}
  %x = memref.load %m[%c0, %c3] : memref<2x3xi32>
  return
}
