// The frame has 8 KB, and aligning it can take 4 KB more.
// test: build --arena --emit header --target thumbv7em-none-eabihf
// CHECK: #define start_STACK_BYTES {{13[0-9][0-9][0-9]}}
func.func private @fill(memref<8xi8>)

func.func @start() {
  %page = memref.alloca() {alignment = 4096} : memref<8xi8>
  func.call @fill(%page) : (memref<8xi8>) -> ()
  return
}
