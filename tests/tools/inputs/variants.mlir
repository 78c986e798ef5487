// Products of floats and of bytes, and vectors that cross a call.

func.func private @odd(%x: vector<8xf32>) -> vector<8xf32> attributes {no_inline} {
  %two = arith.constant dense<2.0> : vector<8xf32>
  %one = arith.constant dense<1.0> : vector<8xf32>
  %y = vector.fma %x, %two, %one : vector<8xf32>
  return %y : vector<8xf32>
}

func.func private @print_odd() attributes {no_inline} {
  %x = arith.constant dense<[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]> : vector<8xf32>
  %y = call @odd(%x) : (vector<8xf32>) -> vector<8xf32>
  vector.print %y : vector<8xf32>
  return
}

func.func private @floats(%a: tensor<64x64xf32>) -> f32 attributes {no_inline} {
  %zeros = arith.constant dense<0.0> : tensor<64x64xf32>
  %p = linalg.matmul ins(%a, %a : tensor<64x64xf32>, tensor<64x64xf32>) outs(%zeros : tensor<64x64xf32>) -> tensor<64x64xf32>
  %at = arith.constant 63 : index
  %x = tensor.extract %p[%at, %at] : tensor<64x64xf32>
  return %x : f32
}

func.func private @bytes(%a: tensor<32x32xi8>) -> i32 attributes {no_inline} {
  %zeros = arith.constant dense<0> : tensor<32x32xi32>
  %p = linalg.matmul ins(%a, %a : tensor<32x32xi8>, tensor<32x32xi8>) outs(%zeros : tensor<32x32xi32>) -> tensor<32x32xi32>
  %at = arith.constant 31 : index
  %x = tensor.extract %p[%at, %at] : tensor<32x32xi32>
  return %x : i32
}

func.func @main() {
  %a = arith.constant dense<16.0> : tensor<64x64xf32>
  %x = call @floats(%a) : (tensor<64x64xf32>) -> f32
  vector.print %x : f32
  %b = arith.constant dense<-16> : tensor<32x32xi8>
  %y = call @bytes(%b) : (tensor<32x32xi8>) -> i32
  vector.print %y : i32
  call @print_odd() : () -> ()
  return
}
