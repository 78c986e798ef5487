// test: build --arena -c
func.func private @fill(memref<1000xi32>)

func.func private @again() {
  %buffer = memref.alloc() : memref<1000xi32>
  // expected-error @+1 {{the buffers of @again cannot be placed in an arena, since it is recursive}}
  func.call @again() : () -> ()
  func.call @fill(%buffer) : (memref<1000xi32>) -> ()
  return
}

func.func @start() {
  func.call @again() : () -> ()
  return
}
