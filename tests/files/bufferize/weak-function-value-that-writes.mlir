// A thunk would not be null where the function is absent.
// test: build -c
func.func private @overwrite(tensor<2xi32> {bufferization.access = "write"}) attributes {llvm.linkage = #llvm.linkage<extern_weak>}

func.func @value() -> ((tensor<2xi32>) -> ()) {
  // expected-error @+1 {{may overwrite a tensor}}
  %f = constant @overwrite : (tensor<2xi32>) -> ()
  return %f : (tensor<2xi32>) -> ()
}
