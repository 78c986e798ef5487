// A chain of complex ops is one loop, which keeps no complex array.
// test: opt -O2 --passes generalize,fuse-elementwise
// CHECK: linalg.generic
// CHECK: complex.create
// CHECK: complex.mul
// CHECK: complex.im
// CHECK-NOT: linalg.generic
func.func @twice_the_product(%x: tensor<64xf32>, %y: tensor<64xf32>) -> tensor<64xf32> {
  %pairs = tensor.empty() : tensor<64xcomplex<f32>>
  %reals = tensor.empty() : tensor<64xf32>
  %z = linalg.map ins(%x, %y : tensor<64xf32>, tensor<64xf32>) outs(%pairs : tensor<64xcomplex<f32>>) (%a: f32, %b: f32, %old: complex<f32>) {
    %c = complex.create %a, %b : complex<f32>
    linalg.yield %c : complex<f32>
  }
  %part = linalg.map ins(%z : tensor<64xcomplex<f32>>) outs(%reals : tensor<64xf32>) (%c: complex<f32>, %old: f32) {
    %square = complex.mul %c, %c : complex<f32>
    %im = complex.im %square : complex<f32>
    linalg.yield %im : f32
  }
  return %part : tensor<64xf32>
}
