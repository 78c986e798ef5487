// Code that was compiled apart may call the value with a tensor that it still needs.
// A writable argument of a declaration is not valid in MLIR 22.
// test: opt --passes add-thunks
// CHECK: @overwrite.thunk({{.*}}bufferization.writable = false
// CHECK: constant @overwrite.thunk
func.func private @overwrite(tensor<2xi32> {bufferization.access = "write"})

func.func @value() -> ((tensor<2xi32>) -> ()) {
  %f = constant @overwrite : (tensor<2xi32>) -> ()
  return %f : (tensor<2xi32>) -> ()
}

// A mark on a memref means nothing.
// CHECK: constant @on_memref :
func.func private @on_memref(memref<2xi32> {bufferization.writable = true})

func.func @own_address() -> ((memref<2xi32>) -> ()) {
  %f = constant @on_memref : (memref<2xi32>) -> ()
  return %f : (memref<2xi32>) -> ()
}
