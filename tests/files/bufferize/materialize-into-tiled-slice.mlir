// The tensor of such a memref is a copy, and the data still lands in the memref.
// test: run
// output: 9
!tiled = memref<4xi32, affine_map<(i) -> (i floordiv 2 + (i mod 2) * 2)>>
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %m = memref.alloca() : !tiled
  memref.store %one, %m[%c0] : !tiled
  %h = arith.constant dense<[9, 8]> : tensor<2xi32>
  %t = bufferization.to_tensor %m restrict writable : !tiled to tensor<4xi32>
  %part = tensor.extract_slice %t[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %r = bufferization.materialize_in_destination %h in %part : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %x = memref.load %m[%c0] : !tiled
  vector.print %x : i32
  return
}
