// test: build --emit mlir --bare-ptr -O0
// CHECK: func.func @same(%[[ADDRESS:.*]]: !llvm.ptr) -> !llvm.ptr
// CHECK-NEXT: return %[[ADDRESS]]
func.func @same(%buffer: memref<2x3xf32>) -> memref<2x3xf32> {
  return %buffer : memref<2x3xf32>
}
