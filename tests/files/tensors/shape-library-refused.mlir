// test: opt --passes lower-shapes
// expected-error @+1 {{cannot be built}}
shape.function_library @library {
  shape.func @same(%shape: !shape.shape) -> !shape.shape {
    shape.return %shape : !shape.shape
  }
} mapping {test.op = @same}
