// A view of floats into these would be a bus error on 32-bit Arm, if they were aligned as bytes are.
// test: build --emit llvm-ir -O0 --target armv7-unknown-linux-gnueabihf
// CHECK: @pool = {{.*}} align 8
// CHECK: alloca i8, {{.*}} align 8
memref.global @pool : memref<12xi8> = dense<0>
func.func private @use(memref<2xf32>)
func.func @view() {
  %at = arith.constant 4 : index
  %bytes = memref.alloca() : memref<12xi8>
  %floats = memref.view %bytes[%at][] : memref<12xi8> to memref<2xf32>
  call @use(%floats) : (memref<2xf32>) -> ()
  return
}
