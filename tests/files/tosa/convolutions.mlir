// test: run
func.func private @printMemrefF32(tensor<*xf32>)
func.func private @printMemrefI32(tensor<*xi32>)
func.func private @printMemrefI64(tensor<*xi64>)

// NHWC input, OHWI weights. Padding counts as the zero point, and a bias of one element broadcasts.

func.func private @conv2d_single(%a: tensor<1x4x4x2xf32>) -> tensor<1x2x3x3xf32> {
  %0 = "tosa.const"() <{values = dense<[[[[-3.5, -2.75], [-3.75, 1.75]], [[1.75, 2.75], [-3.25, 1.0]]], [[[3.25, -1.5], [1.5, -1.75]], [[1.0, -1.25], [1.0, 3.25]]], [[[-3.5, -0.25], [3.25, -3.5]], [[2.5, 3.5], [-3.5, -2.0]]]]> : tensor<3x2x2x2xf32>}> : () -> tensor<3x2x2x2xf32>
  %1 = "tosa.const"() <{values = dense<[0.5, 1.75, 0.0]> : tensor<3xf32>}> : () -> tensor<3xf32>
  %2 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %4 = tosa.conv2d %a, %0, %1, %2, %3 {acc_type = f32, dilation = array<i64: 2, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x4x4x2xf32>, tensor<3x2x2x2xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x3x3xf32>
  return %4 : tensor<1x2x3x3xf32>
}

func.func private @conv2d_byte(%a: tensor<1x4x5x2xi8>) -> tensor<1x2x3x3xi32> {
  %0 = "tosa.const"() <{values = dense<[[[[37, -51], [11, -108], [-17, 58]], [[23, -55], [53, 124], [-11, 101]], [[-127, 72], [86, -70], [-104, 76]]], [[[-3, 94], [-30, -23], [78, -108]], [[26, 101], [25, 81], [73, -78]], [[42, 24], [-118, 127], [-100, -86]]], [[[63, -29], [-17, 1], [-76, -39]], [[66, 23], [-123, -92], [-98, -117]], [[-1, -81], [87, -124], [-64, -106]]]]> : tensor<3x3x3x2xi8>}> : () -> tensor<3x3x3x2xi8>
  %1 = "tosa.const"() <{values = dense<[-66, 495, 396]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %2 = "tosa.const"() <{values = dense<-11> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = "tosa.const"() <{values = dense<4> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = tosa.conv2d %a, %0, %1, %2, %3 {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 1, 1, 1>, stride = array<i64: 2, 2>} : (tensor<1x4x5x2xi8>, tensor<3x3x3x2xi8>, tensor<3xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x3x3xi32>
  return %4 : tensor<1x2x3x3xi32>
}

func.func private @conv2d_short(%a: tensor<1x2x2x3xi16>) -> tensor<1x2x2x2xi48> {
  %0 = "tosa.const"() <{values = dense<[[[[24, -1, 107]]], [[[-41, -33, -90]]]]> : tensor<2x1x1x3xi8>}> : () -> tensor<2x1x1x3xi8>
  %1 = "tosa.const"() <{values = dense<-510> : tensor<1xi48>}> : () -> tensor<1xi48>
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %3 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = tosa.conv2d %a, %0, %1, %2, %3 {acc_type = i48, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x2x2x3xi16>, tensor<2x1x1x3xi8>, tensor<1xi48>, tensor<1xi16>, tensor<1xi8>) -> tensor<1x2x2x2xi48>
  return %4 : tensor<1x2x2x2xi48>
}

// CHECK: sizes = [1, 2, 3, 3]
// CHECK-NEXT{LITERAL}: [[[[-17.25, -15.125, 18.75],
// CHECK-NEXT{LITERAL}: [10.0625, 16.9375, -16.125],
// CHECK-NEXT{LITERAL}: [23, -5.875, 6.75]],
// CHECK-NEXT{LITERAL}: [[-0.375, -2.625, 11.75],
// CHECK-NEXT{LITERAL}: [6.375, 6.5, -16.25],
// CHECK-NEXT{LITERAL}: [-10.1875, 10.3125, 9.8125]]]]
// CHECK: sizes = [1, 2, 3, 3]
// CHECK-NEXT{LITERAL}: [[[[-28956, 36303, -37827],
// CHECK-NEXT{LITERAL}: [-22777, 20329, 26996],
// CHECK-NEXT{LITERAL}: [-8901, 5163, 5042]],
// CHECK-NEXT{LITERAL}: [[-14193, -7570, 3138],
// CHECK-NEXT{LITERAL}: [-25886, 17333, 5001],
// CHECK-NEXT{LITERAL}: [-1559, -9100, 21425]]]]
// CHECK: sizes = [1, 2, 2, 2]
// CHECK-NEXT{LITERAL}: [[[[334840, -1341053],
// CHECK-NEXT{LITERAL}: [-2905549, 1743463]],
// CHECK-NEXT{LITERAL}: [[-914374, 1251314],
// CHECK-NEXT{LITERAL}: [2155671, -2099282]]]]
func.func private @conv2d() {
  %a0 = "tosa.const"() <{values = dense<[[[[-2.5, 3.25], [0.25, -3.25], [-1.75, -1.0], [-0.5, 1.0]], [[1.0, -1.25], [0.75, -0.75], [-1.25, 1.5], [2.25, -1.75]], [[-0.25, -3.25], [-0.75, -4.0], [-2.0, 2.5], [-1.5, 1.75]], [[-2.0, 4.0], [0.75, -1.75], [-0.5, 1.0], [1.25, 2.75]]]]> : tensor<1x4x4x2xf32>}> : () -> tensor<1x4x4x2xf32>
  %r0 = call @conv2d_single(%a0) : (tensor<1x4x4x2xf32>) -> tensor<1x2x3x3xf32>
  %any0 = tensor.cast %r0 : tensor<1x2x3x3xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[[[[20, 126], [117, -49], [-75, -127], [95, -60], [70, 99]], [[-37, 71], [45, -6], [-79, -119], [100, -90], [-97, 84]], [[-65, 92], [23, -32], [47, 39], [28, -50], [-94, 25]], [[-4, -65], [-66, 40], [-93, -38], [127, -79], [-45, -55]]]]> : tensor<1x4x5x2xi8>}> : () -> tensor<1x4x5x2xi8>
  %r1 = call @conv2d_byte(%a1) : (tensor<1x4x5x2xi8>) -> tensor<1x2x3x3xi32>
  %any1 = tensor.cast %r1 : tensor<1x2x3x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  %a2 = "tosa.const"() <{values = dense<[[[[13147, 23192, 402], [-12218, 28185, -24146]], [[-8434, -9090, -6734], [-12854, 16332, 23187]]]]> : tensor<1x2x2x3xi16>}> : () -> tensor<1x2x2x3xi16>
  %r2 = call @conv2d_short(%a2) : (tensor<1x2x2x3xi16>) -> tensor<1x2x2x2xi48>
  %wide2 = arith.extsi %r2 : tensor<1x2x2x2xi48> to tensor<1x2x2x2xi64>
  %any2 = tensor.cast %wide2 : tensor<1x2x2x2xi64> to tensor<*xi64>
  call @printMemrefI64(%any2) : (tensor<*xi64>) -> ()
  return
}

// NDHWC input, ODHWI weights.

func.func private @conv3d_single(%a: tensor<1x3x3x3x1xf32>) -> tensor<1x2x2x1x2xf32> {
  %0 = "tosa.const"() <{values = dense<[[[[[2.25], [-0.25]], [[1.25], [1.5]]], [[[2.0], [3.25]], [[-0.5], [3.5]]]], [[[[3.25], [-3.5]], [[-2.25], [-1.0]]], [[[-4.0], [3.0]], [[2.0], [2.25]]]]]> : tensor<2x2x2x2x1xf32>}> : () -> tensor<2x2x2x2x1xf32>
  %1 = "tosa.const"() <{values = dense<[-2.5, -2.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %2 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %4 = tosa.conv3d %a, %0, %1, %2, %3 {acc_type = f32, dilation = array<i64: 1, 1, 2>, pad = array<i64: 0, 0, 0, 0, 0, 0>, stride = array<i64: 1, 1, 1>} : (tensor<1x3x3x3x1xf32>, tensor<2x2x2x2x1xf32>, tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2x1x2xf32>
  return %4 : tensor<1x2x2x1x2xf32>
}

func.func private @conv3d_byte(%a: tensor<1x2x3x2x2xi8>) -> tensor<1x2x2x2x2xi32> {
  %0 = "tosa.const"() <{values = dense<[[[[[-38, 57]], [[-82, 38]]], [[[-15, -65]], [[-92, 30]]]], [[[[109, -35]], [[60, 59]]], [[[9, -42]], [[87, -31]]]]]> : tensor<2x2x2x1x2xi8>}> : () -> tensor<2x2x2x1x2xi8>
  %1 = "tosa.const"() <{values = dense<[-752, -93]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %2 = "tosa.const"() <{values = dense<17> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = tosa.conv3d %a, %0, %1, %2, %3 {acc_type = i32, dilation = array<i64: 1, 1, 1>, pad = array<i64: 1, 0, 0, 1, 0, 0>, stride = array<i64: 1, 2, 1>} : (tensor<1x2x3x2x2xi8>, tensor<2x2x2x1x2xi8>, tensor<2xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2x2x2xi32>
  return %4 : tensor<1x2x2x2x2xi32>
}

// CHECK: sizes = [1, 2, 2, 1, 2]
// CHECK-NEXT{LITERAL}: [[[[[-2, 20.125]],
// CHECK-NEXT{LITERAL}: [[16.6875, -2.4375]]],
// CHECK-NEXT{LITERAL}: [[[-23.6875, -6.375]],
// CHECK-NEXT{LITERAL}: [[16.875, 0.9375]]]]]
// CHECK: sizes = [1, 2, 2, 2, 2]
// CHECK-NEXT{LITERAL}: [[[[[5197, -12416],
// CHECK-NEXT{LITERAL}: [9600, -13020]],
// CHECK-NEXT{LITERAL}: [[-5397, -1842],
// CHECK-NEXT{LITERAL}: [-6857, -2991]]],
// CHECK-NEXT{LITERAL}: [[[17768, -12108],
// CHECK-NEXT{LITERAL}: [12059, -7594]],
// CHECK-NEXT{LITERAL}: [[-6466, 1533],
// CHECK-NEXT{LITERAL}: [7817, 4469]]]]]
func.func private @conv3d() {
  %a0 = "tosa.const"() <{values = dense<[[[[[1.75], [0.5], [-3.75]], [[2.25], [0.5], [2.75]], [[-1.25], [-3.0], [3.75]]], [[[-3.5], [-0.5], [-0.75]], [[0.25], [-2.5], [-0.5]], [[-1.0], [0.5], [3.25]]], [[[-2.0], [3.0], [-3.25]], [[2.25], [-0.75], [0.75]], [[1.25], [-0.5], [2.5]]]]]> : tensor<1x3x3x3x1xf32>}> : () -> tensor<1x3x3x3x1xf32>
  %r0 = call @conv3d_single(%a0) : (tensor<1x3x3x3x1xf32>) -> tensor<1x2x2x1x2xf32>
  %any0 = tensor.cast %r0 : tensor<1x2x2x1x2xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[[[[[-98, 85], [-21, 49]], [[-45, 115], [-109, 26]], [[84, 73], [73, 98]]], [[[-9, -5], [-63, -12]], [[44, 88], [25, -99]], [[38, 110], [-124, -44]]]]]> : tensor<1x2x3x2x2xi8>}> : () -> tensor<1x2x3x2x2xi8>
  %r1 = call @conv3d_byte(%a1) : (tensor<1x2x3x2x2xi8>) -> tensor<1x2x2x2x2xi32>
  %any1 = tensor.cast %r1 : tensor<1x2x2x2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  return
}

// Weights are HWCM; channel c and multiplier m make output channel c * M + m.

func.func private @depthwise_conv2d_single(%a: tensor<1x3x4x3xf32>) -> tensor<1x2x2x3xf32> {
  %0 = "tosa.const"() <{values = dense<[[[[0.25], [-0.5], [1.25]], [[-2.75], [3.25], [0.25]]], [[[3.75], [2.25], [-2.75]], [[1.5], [-3.25], [0.0]]]]> : tensor<2x2x3x1xf32>}> : () -> tensor<2x2x3x1xf32>
  %1 = "tosa.const"() <{values = dense<[-2.75, 0.0, 2.5]> : tensor<3xf32>}> : () -> tensor<3xf32>
  %2 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %4 = tosa.depthwise_conv2d %a, %0, %1, %2, %3 {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 2>} : (tensor<1x3x4x3xf32>, tensor<2x2x3x1xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2x3xf32>
  return %4 : tensor<1x2x2x3xf32>
}

func.func private @depthwise_conv2d_byte(%a: tensor<1x3x3x2xi8>) -> tensor<1x2x2x4xi32> {
  %0 = "tosa.const"() <{values = dense<[[[[-101, -125], [-26, -80]], [[111, 4], [-4, -18]], [[-33, -23], [-15, -90]]], [[[80, 2], [97, 83]], [[20, 67], [-25, 125]], [[51, -100], [84, 115]]], [[[78, 43], [-72, -89]], [[-112, -49], [82, 19]], [[-91, 33], [-7, -35]]]]> : tensor<3x3x2x2xi8>}> : () -> tensor<3x3x2x2xi8>
  %1 = "tosa.const"() <{values = dense<[-646, -447, -751, -513]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %2 = "tosa.const"() <{values = dense<-128> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = tosa.depthwise_conv2d %a, %0, %1, %2, %3 {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 2, 2>} : (tensor<1x3x3x2xi8>, tensor<3x3x2x2xi8>, tensor<4xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2x4xi32>
  return %4 : tensor<1x2x2x4xi32>
}

// CHECK: sizes = [1, 2, 2, 3]
// CHECK-NEXT{LITERAL}: [[[[-1.75, -3.1875, -3.75],
// CHECK-NEXT{LITERAL}: [-14.8125, 21.9375, -5.5]],
// CHECK-NEXT{LITERAL}: [[-16.9375, 8.25, -2.9375],
// CHECK-NEXT{LITERAL}: [-14.125, -19.25, 9.125]]]]
// CHECK: sizes = [1, 2, 2, 4]
// CHECK-NEXT{LITERAL}: [[[[-22787, -23530, 13463, 31850],
// CHECK-NEXT{LITERAL}: [15806, 4570, 11750, 29313]],
// CHECK-NEXT{LITERAL}: [[13495, -524, -9, 22510],
// CHECK-NEXT{LITERAL}: [2301, -13931, 3925, 6773]]]]
func.func private @depthwise_conv2d() {
  %a0 = "tosa.const"() <{values = dense<[[[[-3.5, 3.25, -4.0], [3.75, -3.0, 0.5], [1.0, -3.25, -3.25], [-0.5, 0.25, -2.0]], [[2.75, 0.75, 0.5], [1.25, -2.0, 0.5], [-2.75, 3.25, 1.25], [-2.25, -3.75, 3.75]], [[-3.25, 2.75, 2.25], [0.5, -2.75, -3.25], [-4.0, -3.5, -1.5], [-1.25, -0.75, -3.0]]]]> : tensor<1x3x4x3xf32>}> : () -> tensor<1x3x4x3xf32>
  %r0 = call @depthwise_conv2d_single(%a0) : (tensor<1x3x4x3xf32>) -> tensor<1x2x2x3xf32>
  %any0 = tensor.cast %r0 : tensor<1x2x2x3xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[[[[-40, 37], [126, -37], [-36, 50]], [[40, 14], [55, -111], [38, -4]], [[-42, 27], [-114, -54], [17, -86]]]]> : tensor<1x3x3x2xi8>}> : () -> tensor<1x3x3x2xi8>
  %r1 = call @depthwise_conv2d_byte(%a1) : (tensor<1x3x3x2xi8>) -> tensor<1x2x2x4xi32>
  %any1 = tensor.cast %r1 : tensor<1x2x2x4xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  return
}

// Each input adds a kernel to the output at input * stride + out_pad. A negative out_pad crops.

func.func private @transpose_conv2d_single(%a: tensor<1x2x2x2xf32>) -> tensor<1x3x4x2xf32> {
  %0 = "tosa.const"() <{values = dense<[[[[-3.75, 0.75], [1.25, 0.75], [-3.25, -4.0]], [[-4.0, -0.75], [1.0, -4.0], [-1.5, 3.0]]], [[[-3.5, 3.0], [2.0, 0.75], [0.5, 2.75]], [[0.25, -0.25], [3.5, -3.75], [1.5, -3.75]]]]> : tensor<2x2x3x2xf32>}> : () -> tensor<2x2x3x2xf32>
  %1 = "tosa.const"() <{values = dense<[0.25, -3.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %2 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %3 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %4 = tosa.transpose_conv2d %a, %0, %1, %2, %3 {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x2x2x2xf32>, tensor<2x2x3x2xf32>, tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x4x2xf32>
  return %4 : tensor<1x3x4x2xf32>
}

func.func private @transpose_conv2d_byte(%a: tensor<1x2x3x2xi8>) -> tensor<1x4x7x2xi32> {
  %0 = "tosa.const"() <{values = dense<[[[[-80, -34], [50, 14], [98, -81]], [[25, 77], [-121, -56], [-3, -37]], [[-100, 57], [1, -55], [-25, 126]]], [[[-65, 38], [-5, -43], [88, -31]], [[106, -111], [10, -92], [-113, 115]], [[78, -23], [-51, -45], [101, 2]]]]> : tensor<2x3x3x2xi8>}> : () -> tensor<2x3x3x2xi8>
  %1 = "tosa.const"() <{values = dense<[57, 560]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %2 = "tosa.const"() <{values = dense<5> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = tosa.transpose_conv2d %a, %0, %1, %2, %3 {acc_type = i32, out_pad = array<i64: 0, -1, -1, 1>, stride = array<i64: 2, 2>} : (tensor<1x2x3x2xi8>, tensor<2x3x3x2xi8>, tensor<2xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x4x7x2xi32>
  return %4 : tensor<1x4x7x2xi32>
}

// CHECK: sizes = [1, 3, 4, 2]
// CHECK-NEXT{LITERAL}: [[[[10.5625, 12.375],
// CHECK-NEXT{LITERAL}: [11.5, 5.75],
// CHECK-NEXT{LITERAL}: [-6.5, -3.75],
// CHECK-NEXT{LITERAL}: [10.8125, -4.625]],
// CHECK-NEXT{LITERAL}: [[5.3125, -0.9375],
// CHECK-NEXT{LITERAL}: [20.25, 1.875],
// CHECK-NEXT{LITERAL}: [-8.0625, -27.125],
// CHECK-NEXT{LITERAL}: [11.125, -5.0625]],
// CHECK-NEXT{LITERAL}: [[-5.4375, -3.3125],
// CHECK-NEXT{LITERAL}: [6.9375, -9.375],
// CHECK-NEXT{LITERAL}: [-5.5, -30.5],
// CHECK-NEXT{LITERAL}: [11.5, -15.5625]]]]
// CHECK: sizes = [1, 4, 7, 2]
// CHECK-NEXT{LITERAL}: [[[[-987, -1582],
// CHECK-NEXT{LITERAL}: [-9895, -4307],
// CHECK-NEXT{LITERAL}: [1157, -590],
// CHECK-NEXT{LITERAL}: [1716, -3068],
// CHECK-NEXT{LITERAL}: [-667, 4418],
// CHECK-NEXT{LITERAL}: [8506, 4349],
// CHECK-NEXT{LITERAL}: [57, 560]],
// CHECK-NEXT{LITERAL}: [[1389, -4768],
// CHECK-NEXT{LITERAL}: [467, 9653],
// CHECK-NEXT{LITERAL}: [-3158, -1590],
// CHECK-NEXT{LITERAL}: [-7645, 13007],
// CHECK-NEXT{LITERAL}: [3822, 9042],
// CHECK-NEXT{LITERAL}: [3391, -11148],
// CHECK-NEXT{LITERAL}: [57, 560]],
// CHECK-NEXT{LITERAL}: [[-1201, 540],
// CHECK-NEXT{LITERAL}: [15776, -554],
// CHECK-NEXT{LITERAL}: [-2505, 1619],
// CHECK-NEXT{LITERAL}: [5231, 12218],
// CHECK-NEXT{LITERAL}: [2505, 2770],
// CHECK-NEXT{LITERAL}: [-20838, -5145],
// CHECK-NEXT{LITERAL}: [57, 560]],
// CHECK-NEXT{LITERAL}: [[-3775, 2616],
// CHECK-NEXT{LITERAL}: [-4758, 988],
// CHECK-NEXT{LITERAL}: [4470, 6766],
// CHECK-NEXT{LITERAL}: [3964, -17485],
// CHECK-NEXT{LITERAL}: [5431, -3556],
// CHECK-NEXT{LITERAL}: [-1163, 11936],
// CHECK-NEXT{LITERAL}: [57, 560]]]]
func.func private @transpose_conv2d() {
  %a0 = "tosa.const"() <{values = dense<[[[[-2.25, 2.5], [-3.25, 0.0]], [[1.0, 2.25], [-4.0, 1.75]]]]> : tensor<1x2x2x2xf32>}> : () -> tensor<1x2x2x2xf32>
  %r0 = call @transpose_conv2d_single(%a0) : (tensor<1x2x2x2xf32>) -> tensor<1x3x4x2xf32>
  %any0 = tensor.cast %r0 : tensor<1x3x4x2xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[[[[-31, 59], [20, 30], [16, -86]], [[45, -13], [0, -63], [-57, 43]]]]> : tensor<1x2x3x2xi8>}> : () -> tensor<1x2x3x2xi8>
  %r1 = call @transpose_conv2d_byte(%a1) : (tensor<1x2x3x2xi8>) -> tensor<1x4x7x2xi32>
  %any1 = tensor.cast %r1 : tensor<1x4x7x2xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  return
}

// tosa.matmul is always batched. Zero points are subtracted first; i16 sums in i48.

func.func private @matmul_single(%a: tensor<2x2x3xf32>, %b: tensor<2x3x2xf32>) -> tensor<2x2x2xf32> {
  %0 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %2 = tosa.matmul %a, %b, %0, %1 : (tensor<2x2x3xf32>, tensor<2x3x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<2x2x2xf32>
  return %2 : tensor<2x2x2xf32>
}

func.func private @matmul_byte(%a: tensor<1x3x5xi8>, %b: tensor<1x5x2xi8>) -> tensor<1x3x2xi32> {
  %0 = "tosa.const"() <{values = dense<-128> : tensor<1xi8>}> : () -> tensor<1xi8>
  %1 = "tosa.const"() <{values = dense<9> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = tosa.matmul %a, %b, %0, %1 : (tensor<1x3x5xi8>, tensor<1x5x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x3x2xi32>
  return %2 : tensor<1x3x2xi32>
}

func.func private @matmul_short(%a: tensor<1x1x4xi16>, %b: tensor<1x4x1xi16>) -> tensor<1x1x1xi48> {
  %0 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %1 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %2 = tosa.matmul %a, %b, %0, %1 : (tensor<1x1x4xi16>, tensor<1x4x1xi16>, tensor<1xi16>, tensor<1xi16>) -> tensor<1x1x1xi48>
  return %2 : tensor<1x1x1xi48>
}

// CHECK: sizes = [2, 2, 2]
// CHECK-NEXT{LITERAL}: [[[-4.1875, 0.8125],
// CHECK-NEXT{LITERAL}: [12.6875, 7.1875]],
// CHECK-NEXT{LITERAL}: [[-2.4375, 6],
// CHECK-NEXT{LITERAL}: [-4.875, 15.4375]]]
// CHECK: sizes = [1, 3, 2]
// CHECK-NEXT{LITERAL}: [[[-12472, -53532],
// CHECK-NEXT{LITERAL}: [-410, -44987],
// CHECK-NEXT{LITERAL}: [-9911, -44319]]]
// CHECK: sizes = [1, 1, 1]
// CHECK-NEXT{LITERAL}: [[[3221028822]]]
func.func private @matmul() {
  %a0 = "tosa.const"() <{values = dense<[[[2.0, -1.75, -2.0], [-3.0, -1.25, -1.5]], [[3.25, 2.0, -0.5], [0.0, 3.25, -1.75]]]> : tensor<2x2x3xf32>}> : () -> tensor<2x2x3xf32>
  %b0 = "tosa.const"() <{values = dense<[[[-3.5, -1.5], [1.25, -2.75], [-2.5, 0.5]], [[0.75, -0.5], [-3.25, 3.0], [-3.25, -3.25]]]> : tensor<2x3x2xf32>}> : () -> tensor<2x3x2xf32>
  %r0 = call @matmul_single(%a0, %b0) : (tensor<2x2x3xf32>, tensor<2x3x2xf32>) -> tensor<2x2x2xf32>
  %any0 = tensor.cast %r0 : tensor<2x2x2xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[[[-25, -30, 69, -73, 87], [32, 75, -122, -70, -10], [123, -52, -50, -48, -104]]]> : tensor<1x3x5xi8>}> : () -> tensor<1x3x5xi8>
  %b1 = "tosa.const"() <{values = dense<[[[-32, -120], [65, -38], [-17, -43], [-3, -11], [-28, -104]]]> : tensor<1x5x2xi8>}> : () -> tensor<1x5x2xi8>
  %r1 = call @matmul_byte(%a1, %b1) : (tensor<1x3x5xi8>, tensor<1x5x2xi8>) -> tensor<1x3x2xi32>
  %any1 = tensor.cast %r1 : tensor<1x3x2xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  %a2 = "tosa.const"() <{values = dense<[[[32767, 32767, 32767, -5]]]> : tensor<1x1x4xi16>}> : () -> tensor<1x1x4xi16>
  %b2 = "tosa.const"() <{values = dense<[[[32767], [32767], [32767], [9]]]> : tensor<1x4x1xi16>}> : () -> tensor<1x4x1xi16>
  %r2 = call @matmul_short(%a2, %b2) : (tensor<1x1x4xi16>, tensor<1x4x1xi16>) -> tensor<1x1x1xi48>
  %wide2 = arith.extsi %r2 : tensor<1x1x1xi48> to tensor<1x1x1xi64>
  %any2 = tensor.cast %wide2 : tensor<1x1x1xi64> to tensor<*xi64>
  call @printMemrefI64(%any2) : (tensor<*xi64>) -> ()
  return
}

func.func @main() {
  call @conv2d() : () -> ()
  call @conv3d() : () -> ()
  call @depthwise_conv2d() : () -> ()
  call @transpose_conv2d() : () -> ()
  call @matmul() : () -> ()
  return
}
