// test: run
// output: 1
// A tensor is a value: a later store to the global that it was loaded from does not show in its buffer.
ml_program.global private mutable @state(dense<1> : tensor<4xi32>) : tensor<4xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %old = ml_program.global_load @state : tensor<4xi32>
  %m = bufferization.to_buffer %old read_only : tensor<4xi32> to memref<4xi32>
  %new = arith.constant dense<2> : tensor<4xi32>
  ml_program.global_store @state = %new : tensor<4xi32>
  %v = memref.load %m[%c0] : memref<4xi32>
  vector.print %v : i32
  return
}
