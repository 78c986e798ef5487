// test: run
func.func private @printMemrefF32(tensor<*xf32>)
func.func private @printMemrefI32(tensor<*xi32>)

// Padding is left out of the count. Integer ties round away from zero.

func.func private @avg_pool2d_single(%a: tensor<1x3x4x1xf32>) -> tensor<1x3x4x1xf32> {
  %0 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %2 = tosa.avg_pool2d %a, %0, %1 {acc_type = f32, kernel = array<i64: 2, 3>, pad = array<i64: 1, 0, 1, 1>, stride = array<i64: 1, 1>} : (tensor<1x3x4x1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x4x1xf32>
  return %2 : tensor<1x3x4x1xf32>
}

func.func private @avg_pool2d_byte(%a: tensor<1x4x4x2xi8>) -> tensor<1x2x2x2xi8> {
  %0 = "tosa.const"() <{values = dense<-5> : tensor<1xi8>}> : () -> tensor<1xi8>
  %1 = "tosa.const"() <{values = dense<11> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = tosa.avg_pool2d %a, %0, %1 {acc_type = i32, kernel = array<i64: 3, 3>, pad = array<i64: 0, 1, 1, 0>, stride = array<i64: 2, 2>} : (tensor<1x4x4x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2x2xi8>
  return %2 : tensor<1x2x2x2xi8>
}

func.func private @avg_pool2d_ties(%a: tensor<1x1x8x1xi8>) -> tensor<1x1x4x1xi8> {
  %0 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %1 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = tosa.avg_pool2d %a, %0, %1 {acc_type = i32, kernel = array<i64: 1, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 2>} : (tensor<1x1x8x1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x4x1xi8>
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
func.func private @avg_pool2d() {
  %a0 = "tosa.const"() <{values = dense<[[[[2.25], [0.75], [-1.25], [-2.0]], [[2.75], [2.5], [1.75], [2.25]], [[0.25], [-0.75], [-0.25], [0.0]]]]> : tensor<1x3x4x1xf32>}> : () -> tensor<1x3x4x1xf32>
  %r0 = call @avg_pool2d_single(%a0) : (tensor<1x3x4x1xf32>) -> tensor<1x3x4x1xf32>
  %any0 = tensor.cast %r0 : tensor<1x3x4x1xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[[[[103, -90], [-116, -122], [-84, 34], [-31, 106]], [[39, -90], [54, -46], [-106, -23], [63, -72]], [[59, -27], [76, 127], [-42, 37], [-54, -10]], [[-97, 85], [-33, -87], [16, -127], [-76, -83]]]]> : tensor<1x4x4x2xi8>}> : () -> tensor<1x4x4x2xi8>
  %r1 = call @avg_pool2d_byte(%a1) : (tensor<1x4x4x2xi8>) -> tensor<1x2x2x2xi8>
  %wide1 = arith.extsi %r1 : tensor<1x2x2x2xi8> to tensor<1x2x2x2xi32>
  %any1 = tensor.cast %wide1 : tensor<1x2x2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  %a2 = "tosa.const"() <{values = dense<[[[[1], [2], [-1], [-2], [0], [1], [0], [-1]]]]> : tensor<1x1x8x1xi8>}> : () -> tensor<1x1x8x1xi8>
  %r2 = call @avg_pool2d_ties(%a2) : (tensor<1x1x8x1xi8>) -> tensor<1x1x4x1xi8>
  %wide2 = arith.extsi %r2 : tensor<1x1x4x1xi8> to tensor<1x1x4x1xi32>
  %any2 = tensor.cast %wide2 : tensor<1x1x4x1xi32> to tensor<*xi32>
  call @printMemrefI32(%any2) : (tensor<*xi32>) -> ()
  return
}

// Padding never wins, even over negative values.

func.func private @max_pool2d_byte(%a: tensor<1x4x4x2xi8>) -> tensor<1x2x2x2xi8> {
  %0 = tosa.max_pool2d %a {kernel = array<i64: 3, 3>, pad = array<i64: 1, 0, 0, 1>, stride = array<i64: 2, 2>} : (tensor<1x4x4x2xi8>) -> tensor<1x2x2x2xi8>
  return %0 : tensor<1x2x2x2xi8>
}

func.func private @max_pool2d_propagate(%a: tensor<1x1x6x1xf32>) -> tensor<1x1x3x1xf32> {
  %0 = tosa.max_pool2d %a {kernel = array<i64: 1, 2>, nan_mode = PROPAGATE, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 2>} : (tensor<1x1x6x1xf32>) -> tensor<1x1x3x1xf32>
  return %0 : tensor<1x1x3x1xf32>
}

func.func private @max_pool2d_ignore(%a: tensor<1x1x6x1xf32>) -> tensor<1x1x3x1xf32> {
  %0 = tosa.max_pool2d %a {kernel = array<i64: 1, 2>, nan_mode = IGNORE, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 2>} : (tensor<1x1x6x1xf32>) -> tensor<1x1x3x1xf32>
  return %0 : tensor<1x1x3x1xf32>
}

// CHECK: sizes = [1, 2, 2, 2]
// CHECK-NEXT{LITERAL}: [[[[-12, -21],
// CHECK-NEXT{LITERAL}: [-21, -44]],
// CHECK-NEXT{LITERAL}: [[-21, -1],
// CHECK-NEXT{LITERAL}: [-11, -1]]]]
// CHECK: sizes = [1, 1, 3, 1]
// CHECK-NEXT{LITERAL}: [[[[nan],
// CHECK-NEXT{LITERAL}: [-3],
// CHECK-NEXT{LITERAL}: [nan]]]]
// CHECK: sizes = [1, 1, 3, 1]
// CHECK-NEXT{LITERAL}: [[[[1],
// CHECK-NEXT{LITERAL}: [-3],
// CHECK-NEXT{LITERAL}: [2]]]]
func.func private @max_pool2d() {
  %a0 = "tosa.const"() <{values = dense<[[[[-12, -123], [-21, -21], [-57, -80], [-32, -44]], [[-58, -63], [-105, -121], [-21, -110], [-82, -68]], [[-93, -107], [-30, -39], [-68, -66], [-11, -82]], [[-68, -76], [-40, -107], [-95, -1], [-63, -70]]]]> : tensor<1x4x4x2xi8>}> : () -> tensor<1x4x4x2xi8>
  %r0 = call @max_pool2d_byte(%a0) : (tensor<1x4x4x2xi8>) -> tensor<1x2x2x2xi8>
  %wide0 = arith.extsi %r0 : tensor<1x2x2x2xi8> to tensor<1x2x2x2xi32>
  %any0 = tensor.cast %wide0 : tensor<1x2x2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[[[[1.0], [0x7FC00000], [-3.0], [-4.0], [0x7FC00000], [2.0]]]]> : tensor<1x1x6x1xf32>}> : () -> tensor<1x1x6x1xf32>
  %r1 = call @max_pool2d_propagate(%a1) : (tensor<1x1x6x1xf32>) -> tensor<1x1x3x1xf32>
  %any1 = tensor.cast %r1 : tensor<1x1x3x1xf32> to tensor<*xf32>
  call @printMemrefF32(%any1) : (tensor<*xf32>) -> ()
  %a2 = "tosa.const"() <{values = dense<[[[[1.0], [0x7FC00000], [-3.0], [-4.0], [0x7FC00000], [2.0]]]]> : tensor<1x1x6x1xf32>}> : () -> tensor<1x1x6x1xf32>
  %r2 = call @max_pool2d_ignore(%a2) : (tensor<1x1x6x1xf32>) -> tensor<1x1x3x1xf32>
  %any2 = tensor.cast %r2 : tensor<1x1x3x1xf32> to tensor<*xf32>
  call @printMemrefF32(%any2) : (tensor<*xf32>) -> ()
  return
}

// Half-pixel centres, and aligned corners. Bilinear i8 is left multiplied by both numerators of the scale.

func.func private @resize_nearest(%a: tensor<1x2x3x1xi8>) -> tensor<1x4x6x1xi8> {
  %0 = tosa.const_shape {values = dense<[4, 2, 4, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %1 = tosa.const_shape {values = dense<[-1, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %3 = tosa.resize %a, %0, %1, %2 {mode = NEAREST_NEIGHBOR} : (tensor<1x2x3x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x6x1xi8>
  return %3 : tensor<1x4x6x1xi8>
}

func.func private @resize_single(%a: tensor<1x2x3x1xf32>) -> tensor<1x4x6x1xf32> {
  %0 = tosa.const_shape {values = dense<[4, 2, 4, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %1 = tosa.const_shape {values = dense<[-1, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %3 = tosa.resize %a, %0, %1, %2 {mode = BILINEAR} : (tensor<1x2x3x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x6x1xf32>
  return %3 : tensor<1x4x6x1xf32>
}

func.func private @resize_byte(%a: tensor<1x2x2x2xi8>) -> tensor<1x4x3x2xi32> {
  %0 = tosa.const_shape {values = dense<[3, 1, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %1 = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %3 = tosa.resize %a, %0, %1, %2 {mode = BILINEAR} : (tensor<1x2x2x2xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x3x2xi32>
  return %3 : tensor<1x4x3x2xi32>
}

func.func private @resize_byte_half_pixel(%a: tensor<1x2x2x1xi8>) -> tensor<1x4x4x1xi32> {
  %0 = tosa.const_shape {values = dense<[4, 2, 4, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %1 = tosa.const_shape {values = dense<[-1, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %3 = tosa.resize %a, %0, %1, %2 {mode = BILINEAR} : (tensor<1x2x2x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x4x1xi32>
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
func.func private @resize() {
  %a0 = "tosa.const"() <{values = dense<[[[[121], [96], [-30]], [[-10], [-107], [77]]]]> : tensor<1x2x3x1xi8>}> : () -> tensor<1x2x3x1xi8>
  %r0 = call @resize_nearest(%a0) : (tensor<1x2x3x1xi8>) -> tensor<1x4x6x1xi8>
  %wide0 = arith.extsi %r0 : tensor<1x4x6x1xi8> to tensor<1x4x6x1xi32>
  %any0 = tensor.cast %wide0 : tensor<1x4x6x1xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[[[[-0.75], [-4.0], [1.75]], [[1.5], [-4.0], [3.25]]]]> : tensor<1x2x3x1xf32>}> : () -> tensor<1x2x3x1xf32>
  %r1 = call @resize_single(%a1) : (tensor<1x2x3x1xf32>) -> tensor<1x4x6x1xf32>
  %any1 = tensor.cast %r1 : tensor<1x4x6x1xf32> to tensor<*xf32>
  call @printMemrefF32(%any1) : (tensor<*xf32>) -> ()
  %a2 = "tosa.const"() <{values = dense<[[[[-114, -25], [-102, 41]], [[10, 105], [-55, 19]]]]> : tensor<1x2x2x2xi8>}> : () -> tensor<1x2x2x2xi8>
  %r2 = call @resize_byte(%a2) : (tensor<1x2x2x2xi8>) -> tensor<1x4x3x2xi32>
  %any2 = tensor.cast %r2 : tensor<1x4x3x2xi32> to tensor<*xi32>
  call @printMemrefI32(%any2) : (tensor<*xi32>) -> ()
  %a3 = "tosa.const"() <{values = dense<[[[[-80], [-53]], [[-14], [-50]]]]> : tensor<1x2x2x1xi8>}> : () -> tensor<1x2x2x1xi8>
  %r3 = call @resize_byte_half_pixel(%a3) : (tensor<1x2x2x1xi8>) -> tensor<1x4x4x1xi32>
  %any3 = tensor.cast %r3 : tensor<1x4x4x1xi32> to tensor<*xi32>
  call @printMemrefI32(%any3) : (tensor<*xi32>) -> ()
  return
}

func.func @main() {
  call @avg_pool2d() : () -> ()
  call @max_pool2d() : () -> ()
  call @resize() : () -> ()
  return
}
