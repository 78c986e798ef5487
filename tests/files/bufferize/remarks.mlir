// test: opt --passes generalize,prepare-buffers,analyze-buffers,bufferize --remarks
func.func @f(%t: tensor<4xi32>) -> (tensor<4xi32>, i32, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  // expected-remark @+1 {{its buffer may not be written}}
  %u = tensor.insert %i1 into %t[%c0] : tensor<4xi32>
  // expected-remark @+1 {{its old contents are still read}}
  %v = tensor.insert %i2 into %u[%c0] : tensor<4xi32>
  // expected-note @+1 {{this is the read}}
  %x = tensor.extract %u[%c0] : tensor<4xi32>
  // expected-remark @+1 {{must be a buffer of its own}}
  return %v, %x, %t : tensor<4xi32>, i32, tensor<4xi32>
}
