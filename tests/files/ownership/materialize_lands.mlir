// test: run
// output: 1
// output: 9
// output: 4
// The data lands in the destination's buffer: when its old contents are still read, and from inside a loop.
memref.global "private" @cells : memref<2xi32> = dense<1>
memref.global "private" @others : memref<2xi32> = dense<1>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %nine = arith.constant 9 : i32
  %m = memref.get_global @cells : memref<2xi32>
  %t = bufferization.to_tensor %m restrict writable : memref<2xi32> to tensor<2xi32>
  %new = tensor.splat %nine : tensor<2xi32>
  %r = bufferization.materialize_in_destination %new in %t : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %old = tensor.extract %t[%c1] : tensor<2xi32>
  %seen = memref.load %m[%c1] : memref<2xi32>
  vector.print %old : i32
  vector.print %seen : i32

  %other = memref.get_global @others : memref<2xi32>
  %u = bufferization.to_tensor %other restrict writable : memref<2xi32> to tensor<2xi32>
  scf.for %i = %c0 to %c5 step %c1 {
    %x = arith.index_cast %i : index to i32
    %each = tensor.splat %x : tensor<2xi32>
    %s = bufferization.materialize_in_destination %each in %u : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  }
  %last = memref.load %other[%c0] : memref<2xi32>
  vector.print %last : i32
  return
}
