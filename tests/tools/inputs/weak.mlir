// Run alone, the hooks here do nothing and fail. `linking.rs` links others in their place.
func.func @fill(%buffer: memref<1xi32>) attributes {llvm.linkage = #llvm.linkage<weak>} {
  return
}
func.func @hook() -> i32 attributes {llvm.linkage = #llvm.linkage<weak>} {
  %code = arith.constant 3 : i32
  eh.raise %code, "no hook"
  return %code : i32
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %tensor = tensor.from_elements %one : tensor<1xi32>
  %buffer = bufferization.to_buffer %tensor : tensor<1xi32> to memref<1xi32>
  call @fill(%buffer) : (memref<1xi32>) -> ()
  %old = tensor.extract %tensor[%c0] : tensor<1xi32>
  %new = memref.load %buffer[%c0] : memref<1xi32>
  vector.print %old : i32
  vector.print %new : i32
  %hooked = call @hook() : () -> i32
  vector.print %hooked : i32
  return
}
