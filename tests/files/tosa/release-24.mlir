// test: run
func.func private @printMemrefF32(tensor<*xf32>)
func.func private @printMemrefI32(tensor<*xi32>)

// argmax.mlir as MLIR 24 spells it.
func.func private @argmax_mlir24_byte(%arg0: tensor<3x4xi8>) -> tensor<3xi32> {
  %0 = tosa.argmax %arg0 axis(1) : (tensor<3x4xi8>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}
func.func private @argmax_mlir24_propagate(%arg0: tensor<2x4xf32>) -> tensor<2xi32> {
  %0 = tosa.argmax %arg0 axis(1) : (tensor<2x4xf32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
func.func private @argmax_mlir24_ignore(%arg0: tensor<2x4xf32>) -> tensor<2xi32> {
  %0 = tosa.argmax %arg0 axis(1) nan_mode<IGNORE> : (tensor<2x4xf32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [1, 0, 2]
// CHECK: sizes = [2]
// CHECK-NEXT{LITERAL}: [1, 0]
// CHECK: sizes = [2]
// CHECK-NEXT{LITERAL}: [2, 2]
func.func private @argmax_mlir24() {
  %0 = tosa.const  values(dense<[[3, 9, 9, 1], [-128, -128, -128, -128], [-5, -7, -2, -3]]> : tensor<3x4xi8>) : () -> tensor<3x4xi8>
  %1 = call @argmax_mlir24_byte(%0) : (tensor<3x4xi8>) -> tensor<3xi32>
  %cast = tensor.cast %1 : tensor<3xi32> to tensor<*xi32>
  call @printMemrefI32(%cast) : (tensor<*xi32>) -> ()
  %2 = tosa.const  values(dense<[[1.000000e+00, 0x7FC00000, 5.000000e+00, 0x7FC00000], [0x7FC00000, -2.000000e+00, -1.000000e+00, -1.000000e+00]]> : tensor<2x4xf32>) : () -> tensor<2x4xf32>
  %3 = call @argmax_mlir24_propagate(%2) : (tensor<2x4xf32>) -> tensor<2xi32>
  %cast_0 = tensor.cast %3 : tensor<2xi32> to tensor<*xi32>
  call @printMemrefI32(%cast_0) : (tensor<*xi32>) -> ()
  %4 = tosa.const  values(dense<[[1.000000e+00, 0x7FC00000, 5.000000e+00, 0x7FC00000], [0x7FC00000, -2.000000e+00, -1.000000e+00, -1.000000e+00]]> : tensor<2x4xf32>) : () -> tensor<2x4xf32>
  %5 = call @argmax_mlir24_ignore(%4) : (tensor<2x4xf32>) -> tensor<2xi32>
  %cast_1 = tensor.cast %5 : tensor<2xi32> to tensor<*xi32>
  call @printMemrefI32(%cast_1) : (tensor<*xi32>) -> ()
  return
}

// avg_pool2d.mlir as MLIR 24 spells it.
func.func private @avg_pool2d_mlir24_single(%arg0: tensor<1x3x4x1xf32>) -> tensor<1x3x4x1xf32> {
  %0 = tosa.const  values(dense<0.000000e+00> : tensor<1xf32>) : () -> tensor<1xf32>
  %1 = tosa.const  values(dense<0.000000e+00> : tensor<1xf32>) : () -> tensor<1xf32>
  %2 = tosa.avg_pool2d %arg0, %0, %1 kernel([2, 3]) stride([1, 1]) pad([1, 0, 1, 1]) acc_type(f32) : (tensor<1x3x4x1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x4x1xf32>
  return %2 : tensor<1x3x4x1xf32>
}
func.func private @avg_pool2d_mlir24_byte(%arg0: tensor<1x4x4x2xi8>) -> tensor<1x2x2x2xi8> {
  %0 = tosa.const  values(dense<-5> : tensor<1xi8>) : () -> tensor<1xi8>
  %1 = tosa.const  values(dense<11> : tensor<1xi8>) : () -> tensor<1xi8>
  %2 = tosa.avg_pool2d %arg0, %0, %1 kernel([3, 3]) stride([2, 2]) pad([0, 1, 1, 0]) acc_type(i32) : (tensor<1x4x4x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2x2xi8>
  return %2 : tensor<1x2x2x2xi8>
}
func.func private @avg_pool2d_mlir24_ties(%arg0: tensor<1x1x8x1xi8>) -> tensor<1x1x4x1xi8> {
  %0 = tosa.const  values(dense<0> : tensor<1xi8>) : () -> tensor<1xi8>
  %1 = tosa.const  values(dense<0> : tensor<1xi8>) : () -> tensor<1xi8>
  %2 = tosa.avg_pool2d %arg0, %0, %1 kernel([1, 2]) stride([1, 2]) pad([0, 0, 0, 0]) acc_type(i32) : (tensor<1x1x8x1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x4x1xi8>
  return %2 : tensor<1x1x4x1xi8>
}
// CHECK: sizes = [1, 3, 4, 1]
// CHECK-NEXT{LITERAL}: [[[[1.5],
// CHECK-NEXT{LITERAL}: [0.583333],
// CHECK-NEXT{LITERAL}: [-0.833333],
// CHECK-NEXT{LITERAL}: [-1.625]],
// CHECK-NEXT{LITERAL}: [[2.0625],
// CHECK-NEXT{LITERAL}: [1.45833],
// CHECK-NEXT{LITERAL}: [0.666667],
// CHECK-NEXT{LITERAL}: [0.1875]],
// CHECK-NEXT{LITERAL}: [[1.1875],
// CHECK-NEXT{LITERAL}: [1.04167],
// CHECK-NEXT{LITERAL}: [0.916667],
// CHECK-NEXT{LITERAL}: [0.9375]]]]
// CHECK: sizes = [1, 2, 2, 2]
// CHECK-NEXT{LITERAL}: [[[[52, -25],
// CHECK-NEXT{LITERAL}: [-11, 19]],
// CHECK-NEXT{LITERAL}: [[17, 41],
// CHECK-NEXT{LITERAL}: [-3, -8]]]]
// CHECK: sizes = [1, 1, 4, 1]
// CHECK-NEXT{LITERAL}: [[[[2],
// CHECK-NEXT{LITERAL}: [-2],
// CHECK-NEXT{LITERAL}: [1],
// CHECK-NEXT{LITERAL}: [-1]]]]
func.func private @avg_pool2d_mlir24() {
  %0 = tosa.const  values(dense<[[[[2.250000e+00], [7.500000e-01], [-1.250000e+00], [-2.000000e+00]], [[2.750000e+00], [2.500000e+00], [1.750000e+00], [2.250000e+00]], [[2.500000e-01], [-7.500000e-01], [-2.500000e-01], [0.000000e+00]]]]> : tensor<1x3x4x1xf32>) : () -> tensor<1x3x4x1xf32>
  %1 = call @avg_pool2d_mlir24_single(%0) : (tensor<1x3x4x1xf32>) -> tensor<1x3x4x1xf32>
  %cast = tensor.cast %1 : tensor<1x3x4x1xf32> to tensor<*xf32>
  call @printMemrefF32(%cast) : (tensor<*xf32>) -> ()
  %2 = tosa.const  values(dense<[[[[103, -90], [-116, -122], [-84, 34], [-31, 106]], [[39, -90], [54, -46], [-106, -23], [63, -72]], [[59, -27], [76, 127], [-42, 37], [-54, -10]], [[-97, 85], [-33, -87], [16, -127], [-76, -83]]]]> : tensor<1x4x4x2xi8>) : () -> tensor<1x4x4x2xi8>
  %3 = call @avg_pool2d_mlir24_byte(%2) : (tensor<1x4x4x2xi8>) -> tensor<1x2x2x2xi8>
  %4 = arith.extsi %3 : tensor<1x2x2x2xi8> to tensor<1x2x2x2xi32>
  %cast_0 = tensor.cast %4 : tensor<1x2x2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%cast_0) : (tensor<*xi32>) -> ()
  %5 = tosa.const  values(dense<[[[[1], [2], [-1], [-2], [0], [1], [0], [-1]]]]> : tensor<1x1x8x1xi8>) : () -> tensor<1x1x8x1xi8>
  %6 = call @avg_pool2d_mlir24_ties(%5) : (tensor<1x1x8x1xi8>) -> tensor<1x1x4x1xi8>
  %7 = arith.extsi %6 : tensor<1x1x4x1xi8> to tensor<1x1x4x1xi32>
  %cast_1 = tensor.cast %7 : tensor<1x1x4x1xi32> to tensor<*xi32>
  call @printMemrefI32(%cast_1) : (tensor<*xi32>) -> ()
  return
}

// clamp.mlir as MLIR 24 spells it.
func.func private @clamp_mlir24_byte(%arg0: tensor<6xi8>) -> tensor<6xi8> {
  %0 = tosa.clamp %arg0 min_val(-5 : i8) max_val(100 : i8) : (tensor<6xi8>) -> tensor<6xi8>
  return %0 : tensor<6xi8>
}
func.func private @clamp_mlir24_propagate(%arg0: tensor<5xf32>) -> tensor<5xf32> {
  %0 = tosa.clamp %arg0 min_val(0.000000e+00 : f32) max_val(6.000000e+00 : f32) : (tensor<5xf32>) -> tensor<5xf32>
  return %0 : tensor<5xf32>
}
func.func private @clamp_mlir24_ignore(%arg0: tensor<3xf32>) -> tensor<3xf32> {
  %0 = tosa.clamp %arg0 min_val(1.000000e+00 : f32) max_val(6.000000e+00 : f32) nan_mode<IGNORE> : (tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}
// CHECK: sizes = [6]
// CHECK-NEXT{LITERAL}: [-5, -5, -5, 0, 100, 100]
// CHECK: sizes = [5]
// CHECK-NEXT{LITERAL}: [0, 0, 2.5, 6, nan]
// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [1, 2.5, 1]
func.func private @clamp_mlir24() {
  %0 = tosa.const  values(dense<[-128, -6, -5, 0, 100, 127]> : tensor<6xi8>) : () -> tensor<6xi8>
  %1 = call @clamp_mlir24_byte(%0) : (tensor<6xi8>) -> tensor<6xi8>
  %2 = arith.extsi %1 : tensor<6xi8> to tensor<6xi32>
  %cast = tensor.cast %2 : tensor<6xi32> to tensor<*xi32>
  call @printMemrefI32(%cast) : (tensor<*xi32>) -> ()
  %3 = tosa.const  values(dense<[0xFF800000, -1.000000e+00, 2.500000e+00, 7.000000e+00, 0x7FC00000]> : tensor<5xf32>) : () -> tensor<5xf32>
  %4 = call @clamp_mlir24_propagate(%3) : (tensor<5xf32>) -> tensor<5xf32>
  %cast_0 = tensor.cast %4 : tensor<5xf32> to tensor<*xf32>
  call @printMemrefF32(%cast_0) : (tensor<*xf32>) -> ()
  %5 = tosa.const  values(dense<[-1.000000e+00, 2.500000e+00, 0x7FC00000]> : tensor<3xf32>) : () -> tensor<3xf32>
  %6 = call @clamp_mlir24_ignore(%5) : (tensor<3xf32>) -> tensor<3xf32>
  %cast_1 = tensor.cast %6 : tensor<3xf32> to tensor<*xf32>
  call @printMemrefF32(%cast_1) : (tensor<*xf32>) -> ()
  return
}

// resize.mlir as MLIR 24 spells it.
func.func private @resize_mlir24_nearest(%arg0: tensor<1x2x3x1xi8>) -> tensor<1x4x6x1xi8> {
  %0 = tosa.const_shape  values(dense<[4, 2, 4, 2]> : tensor<4xindex>) : () -> !tosa.shape<4>
  %1 = tosa.const_shape  values(dense<-1> : tensor<2xindex>) : () -> !tosa.shape<2>
  %2 = tosa.const_shape  values(dense<1> : tensor<2xindex>) : () -> !tosa.shape<2>
  %3 = tosa.resize %arg0, %0, %1, %2 mode<NEAREST_NEIGHBOR> : (tensor<1x2x3x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x6x1xi8>
  return %3 : tensor<1x4x6x1xi8>
}
func.func private @resize_mlir24_single(%arg0: tensor<1x2x3x1xf32>) -> tensor<1x4x6x1xf32> {
  %0 = tosa.const_shape  values(dense<[4, 2, 4, 2]> : tensor<4xindex>) : () -> !tosa.shape<4>
  %1 = tosa.const_shape  values(dense<-1> : tensor<2xindex>) : () -> !tosa.shape<2>
  %2 = tosa.const_shape  values(dense<1> : tensor<2xindex>) : () -> !tosa.shape<2>
  %3 = tosa.resize %arg0, %0, %1, %2 mode<BILINEAR> : (tensor<1x2x3x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x6x1xf32>
  return %3 : tensor<1x4x6x1xf32>
}
func.func private @resize_mlir24_byte(%arg0: tensor<1x2x2x2xi8>) -> tensor<1x4x3x2xi32> {
  %0 = tosa.const_shape  values(dense<[3, 1, 2, 1]> : tensor<4xindex>) : () -> !tosa.shape<4>
  %1 = tosa.const_shape  values(dense<0> : tensor<2xindex>) : () -> !tosa.shape<2>
  %2 = tosa.const_shape  values(dense<0> : tensor<2xindex>) : () -> !tosa.shape<2>
  %3 = tosa.resize %arg0, %0, %1, %2 mode<BILINEAR> : (tensor<1x2x2x2xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x3x2xi32>
  return %3 : tensor<1x4x3x2xi32>
}
func.func private @resize_mlir24_byte_half_pixel(%arg0: tensor<1x2x2x1xi8>) -> tensor<1x4x4x1xi32> {
  %0 = tosa.const_shape  values(dense<[4, 2, 4, 2]> : tensor<4xindex>) : () -> !tosa.shape<4>
  %1 = tosa.const_shape  values(dense<-1> : tensor<2xindex>) : () -> !tosa.shape<2>
  %2 = tosa.const_shape  values(dense<1> : tensor<2xindex>) : () -> !tosa.shape<2>
  %3 = tosa.resize %arg0, %0, %1, %2 mode<BILINEAR> : (tensor<1x2x2x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x4x1xi32>
  return %3 : tensor<1x4x4x1xi32>
}
// CHECK: sizes = [1, 4, 6, 1]
// CHECK-NEXT{LITERAL}: [[[[121],
// CHECK-NEXT{LITERAL}: [121],
// CHECK-NEXT{LITERAL}: [96],
// CHECK-NEXT{LITERAL}: [96],
// CHECK-NEXT{LITERAL}: [-30],
// CHECK-NEXT{LITERAL}: [-30]],
// CHECK-NEXT{LITERAL}: [[121],
// CHECK-NEXT{LITERAL}: [121],
// CHECK-NEXT{LITERAL}: [96],
// CHECK-NEXT{LITERAL}: [96],
// CHECK-NEXT{LITERAL}: [-30],
// CHECK-NEXT{LITERAL}: [-30]],
// CHECK-NEXT{LITERAL}: [[-10],
// CHECK-NEXT{LITERAL}: [-10],
// CHECK-NEXT{LITERAL}: [-107],
// CHECK-NEXT{LITERAL}: [-107],
// CHECK-NEXT{LITERAL}: [77],
// CHECK-NEXT{LITERAL}: [77]],
// CHECK-NEXT{LITERAL}: [[-10],
// CHECK-NEXT{LITERAL}: [-10],
// CHECK-NEXT{LITERAL}: [-107],
// CHECK-NEXT{LITERAL}: [-107],
// CHECK-NEXT{LITERAL}: [77],
// CHECK-NEXT{LITERAL}: [77]]]]
// CHECK: sizes = [1, 4, 6, 1]
// CHECK-NEXT{LITERAL}: [[[[-0.75],
// CHECK-NEXT{LITERAL}: [-1.5625],
// CHECK-NEXT{LITERAL}: [-3.1875],
// CHECK-NEXT{LITERAL}: [-2.5625],
// CHECK-NEXT{LITERAL}: [0.3125],
// CHECK-NEXT{LITERAL}: [1.75]],
// CHECK-NEXT{LITERAL}: [[-0.1875],
// CHECK-NEXT{LITERAL}: [-1.14062],
// CHECK-NEXT{LITERAL}: [-3.04688],
// CHECK-NEXT{LITERAL}: [-2.46875],
// CHECK-NEXT{LITERAL}: [0.59375],
// CHECK-NEXT{LITERAL}: [2.125]],
// CHECK-NEXT{LITERAL}: [[0.9375],
// CHECK-NEXT{LITERAL}: [-0.296875],
// CHECK-NEXT{LITERAL}: [-2.76562],
// CHECK-NEXT{LITERAL}: [-2.28125],
// CHECK-NEXT{LITERAL}: [1.15625],
// CHECK-NEXT{LITERAL}: [2.875]],
// CHECK-NEXT{LITERAL}: [[1.5],
// CHECK-NEXT{LITERAL}: [0.125],
// CHECK-NEXT{LITERAL}: [-2.625],
// CHECK-NEXT{LITERAL}: [-2.1875],
// CHECK-NEXT{LITERAL}: [1.4375],
// CHECK-NEXT{LITERAL}: [3.25]]]]
// CHECK: sizes = [1, 4, 3, 2]
// CHECK-NEXT{LITERAL}: [[[[-684, -150],
// CHECK-NEXT{LITERAL}: [-648, 48],
// CHECK-NEXT{LITERAL}: [-612, 246]],
// CHECK-NEXT{LITERAL}: [[-436, 110],
// CHECK-NEXT{LITERAL}: [-477, 156],
// CHECK-NEXT{LITERAL}: [-518, 202]],
// CHECK-NEXT{LITERAL}: [[-188, 370],
// CHECK-NEXT{LITERAL}: [-306, 264],
// CHECK-NEXT{LITERAL}: [-424, 158]],
// CHECK-NEXT{LITERAL}: [[60, 630],
// CHECK-NEXT{LITERAL}: [-135, 372],
// CHECK-NEXT{LITERAL}: [-330, 114]]]]
// CHECK: sizes = [1, 4, 4, 1]
// CHECK-NEXT{LITERAL}: [[[[-1280],
// CHECK-NEXT{LITERAL}: [-1172],
// CHECK-NEXT{LITERAL}: [-956],
// CHECK-NEXT{LITERAL}: [-848]],
// CHECK-NEXT{LITERAL}: [[-1016],
// CHECK-NEXT{LITERAL}: [-971],
// CHECK-NEXT{LITERAL}: [-881],
// CHECK-NEXT{LITERAL}: [-836]],
// CHECK-NEXT{LITERAL}: [[-488],
// CHECK-NEXT{LITERAL}: [-569],
// CHECK-NEXT{LITERAL}: [-731],
// CHECK-NEXT{LITERAL}: [-812]],
// CHECK-NEXT{LITERAL}: [[-224],
// CHECK-NEXT{LITERAL}: [-368],
// CHECK-NEXT{LITERAL}: [-656],
// CHECK-NEXT{LITERAL}: [-800]]]]
func.func private @resize_mlir24() {
  %0 = tosa.const  values(dense<[[[[121], [96], [-30]], [[-10], [-107], [77]]]]> : tensor<1x2x3x1xi8>) : () -> tensor<1x2x3x1xi8>
  %1 = call @resize_mlir24_nearest(%0) : (tensor<1x2x3x1xi8>) -> tensor<1x4x6x1xi8>
  %2 = arith.extsi %1 : tensor<1x4x6x1xi8> to tensor<1x4x6x1xi32>
  %cast = tensor.cast %2 : tensor<1x4x6x1xi32> to tensor<*xi32>
  call @printMemrefI32(%cast) : (tensor<*xi32>) -> ()
  %3 = tosa.const  values(dense<[[[[-7.500000e-01], [-4.000000e+00], [1.750000e+00]], [[1.500000e+00], [-4.000000e+00], [3.250000e+00]]]]> : tensor<1x2x3x1xf32>) : () -> tensor<1x2x3x1xf32>
  %4 = call @resize_mlir24_single(%3) : (tensor<1x2x3x1xf32>) -> tensor<1x4x6x1xf32>
  %cast_0 = tensor.cast %4 : tensor<1x4x6x1xf32> to tensor<*xf32>
  call @printMemrefF32(%cast_0) : (tensor<*xf32>) -> ()
  %5 = tosa.const  values(dense<[[[[-114, -25], [-102, 41]], [[10, 105], [-55, 19]]]]> : tensor<1x2x2x2xi8>) : () -> tensor<1x2x2x2xi8>
  %6 = call @resize_mlir24_byte(%5) : (tensor<1x2x2x2xi8>) -> tensor<1x4x3x2xi32>
  %cast_1 = tensor.cast %6 : tensor<1x4x3x2xi32> to tensor<*xi32>
  call @printMemrefI32(%cast_1) : (tensor<*xi32>) -> ()
  %7 = tosa.const  values(dense<[[[[-80], [-53]], [[-14], [-50]]]]> : tensor<1x2x2x1xi8>) : () -> tensor<1x2x2x1xi8>
  %8 = call @resize_mlir24_byte_half_pixel(%7) : (tensor<1x2x2x1xi8>) -> tensor<1x4x4x1xi32>
  %cast_2 = tensor.cast %8 : tensor<1x4x4x1xi32> to tensor<*xi32>
  call @printMemrefI32(%cast_2) : (tensor<*xi32>) -> ()
  return
}

// maximum.mlir as MLIR 21 spells it.

func.func private @maximum_mlir21_word(%a: tensor<2x3xi32>, %b: tensor<1x3xi32>) -> tensor<2x3xi32> {
  %0 = tosa.maximum %a, %b : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}

func.func private @maximum_mlir21_propagate(%a: tensor<5xf32>, %b: tensor<5xf32>) -> tensor<5xf32> {
  %0 = tosa.maximum %a, %b : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  return %0 : tensor<5xf32>
}

func.func private @maximum_mlir21_ignore(%a: tensor<5xf32>, %b: tensor<5xf32>) -> tensor<5xf32> {
  %0 = tosa.maximum %a, %b {nan_mode = "IGNORE"} : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  return %0 : tensor<5xf32>
}

// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[1561727203, 1410629077, 1921976090],
// CHECK-NEXT{LITERAL}: [863520108, 1799471755, 1921976090]]
// CHECK: sizes = [5]
// CHECK-NEXT{LITERAL}: [3, nan, nan, nan, 0]
// CHECK: sizes = [5]
// CHECK-NEXT{LITERAL}: [3, 4, 2, nan, 0]
func.func private @maximum_mlir21() {
  %a0 = "tosa.const"() <{values = dense<[[1561727203, -1691773567, -1280931589], [837699818, 1799471755, -742527017]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %b0 = "tosa.const"() <{values = dense<[[863520108, 1410629077, 1921976090]]> : tensor<1x3xi32>}> : () -> tensor<1x3xi32>
  %r0 = call @maximum_mlir21_word(%a0, %b0) : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
  %any0 = tensor.cast %r0 : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[1.0, 0x7FC00000, 2.0, 0x7FC00000, 0xFF800000]> : tensor<5xf32>}> : () -> tensor<5xf32>
  %b1 = "tosa.const"() <{values = dense<[3.0, 4.0, 0x7FC00000, 0x7FC00000, 0.0]> : tensor<5xf32>}> : () -> tensor<5xf32>
  %r1 = call @maximum_mlir21_propagate(%a1, %b1) : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  %any1 = tensor.cast %r1 : tensor<5xf32> to tensor<*xf32>
  call @printMemrefF32(%any1) : (tensor<*xf32>) -> ()
  %a2 = "tosa.const"() <{values = dense<[1.0, 0x7FC00000, 2.0, 0x7FC00000, 0xFF800000]> : tensor<5xf32>}> : () -> tensor<5xf32>
  %b2 = "tosa.const"() <{values = dense<[3.0, 4.0, 0x7FC00000, 0x7FC00000, 0.0]> : tensor<5xf32>}> : () -> tensor<5xf32>
  %r2 = call @maximum_mlir21_ignore(%a2, %b2) : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  %any2 = tensor.cast %r2 : tensor<5xf32> to tensor<*xf32>
  call @printMemrefF32(%any2) : (tensor<*xf32>) -> ()
  return
}

func.func @main() {
  call @argmax_mlir24() : () -> ()
  call @avg_pool2d_mlir24() : () -> ()
  call @clamp_mlir24() : () -> ()
  call @resize_mlir24() : () -> ()
  call @maximum_mlir21() : () -> ()
  return
}
