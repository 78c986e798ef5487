// test: check
func.func @wrong_offset(%m: memref<4x4xf32>) {
  // expected-error @+1 {{gives memref<2x2xf32, strided<[4, 1], offset: 5>>}}
  %view = memref.subview %m[1, 1] [2, 2] [1, 1] : memref<4x4xf32> to memref<2x2xf32, strided<[4, 1]>>
  return
}
func.func @past_the_end(%m: memref<4xf32>) {
  // expected-error @+1 {{is out of bounds: it reaches 5 in dimension 0, of size 4}}
  %view = memref.subview %m[1] [3] [2] : memref<4xf32> to memref<3xf32, strided<[2], offset: 1>>
  return
}
func.func @gaps(%m: memref<2x2xf32, strided<[4, 1]>>) {
  // expected-error @+1 {{not contiguous}}
  %view = memref.collapse_shape %m [[0, 1]] : memref<2x2xf32, strided<[4, 1]>> into memref<4xf32>
  return
}
