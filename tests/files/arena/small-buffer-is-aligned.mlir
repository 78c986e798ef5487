// Bytes that move to the stack are aligned as the heap's are: this core faults on any other access.
// test: build --arena -O0 --emit mlir --target thumbv6m-none-eabi
// CHECK: llvm.alloca {{.*}} {alignment = 8 : i64}
func.func private @fill(memref<8xf64>)

func.func @start() {
  %zero = arith.constant 0 : index
  %bytes = memref.alloc() : memref<64xi8>
  %floats = memref.view %bytes[%zero][] : memref<64xi8> to memref<8xf64>
  func.call @fill(%floats) : (memref<8xf64>) -> ()
  return
}
