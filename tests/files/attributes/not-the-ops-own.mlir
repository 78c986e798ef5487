// test: run
// output: ( 21, 32, 43 )
// output: -2
// output: 1
memref.global @flags : memref<64xi1> = dense<"0xFF">
func.func @main() {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %x = arith.constant dense<[1, 2, 3, 4, 5, 6]> : tensor<6xi32>
  %w = arith.constant dense<[1, 10]> : tensor<2xi32>
  %zeros = arith.constant dense<0> : tensor<3xi32>
  %r = linalg.conv_1d {strides = dense<2> : tensor<1xi64>} ins(%x, %w : tensor<6xi32>, tensor<2xi32>) outs(%zeros : tensor<3xi32>) -> tensor<3xi32>
  %v = vector.transfer_read %r[%c0], %pad : tensor<3xi32>, vector<3xi32>
  vector.print %v : vector<3xi32>

  %a = arith.constant dense<-1> : tensor<2xi8>
  %b = arith.constant dense<1> : tensor<2xi8>
  %zero = arith.constant dense<0> : tensor<i32>
  %dot = linalg.dot {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b : tensor<2xi8>, tensor<2xi8>) outs(%zero : tensor<i32>) -> tensor<i32>
  %sum = tensor.extract %dot[] : tensor<i32>
  vector.print %sum : i32

  %flags = memref.get_global @flags : memref<64xi1>
  %flag = memref.load %flags[%c0] : memref<64xi1>
  %one = arith.extui %flag : i1 to i32
  vector.print %one : i32
  return
}
