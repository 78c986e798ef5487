// test: run
func.func private @printMemrefF32(tensor<*xf32>)
func.func private @printMemrefI32(tensor<*xi32>)

// tosa.concat of two and three operands.

func.func private @concat_columns(%a: tensor<2x1xi8>, %b: tensor<2x3xi8>, %c: tensor<2x2xi8>) -> tensor<2x6xi8> {
  %0 = tosa.concat %a, %b, %c {axis = 1 : i32} : (tensor<2x1xi8>, tensor<2x3xi8>, tensor<2x2xi8>) -> tensor<2x6xi8>
  return %0 : tensor<2x6xi8>
}

func.func private @concat_rows(%a: tensor<1x2xf32>, %b: tensor<2x2xf32>) -> tensor<3x2xf32> {
  %0 = tosa.concat %a, %b {axis = 0 : i32} : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}

// CHECK: sizes = [2, 6]
// CHECK-NEXT{LITERAL}: [[-77, 51, -66, 2, -73, 114],
// CHECK-NEXT{LITERAL}: [54, -127, -43, -42, 96, 28]]
// CHECK: sizes = [3, 2]
// CHECK-NEXT{LITERAL}: [[0, -0.5],
// CHECK-NEXT{LITERAL}: [-2.25, -3.75],
// CHECK-NEXT{LITERAL}: [2, 2.25]]
func.func private @concat() {
  %a0 = "tosa.const"() <{values = dense<[[-77], [54]]> : tensor<2x1xi8>}> : () -> tensor<2x1xi8>
  %b0 = "tosa.const"() <{values = dense<[[51, -66, 2], [-127, -43, -42]]> : tensor<2x3xi8>}> : () -> tensor<2x3xi8>
  %c0 = "tosa.const"() <{values = dense<[[-73, 114], [96, 28]]> : tensor<2x2xi8>}> : () -> tensor<2x2xi8>
  %r0 = call @concat_columns(%a0, %b0, %c0) : (tensor<2x1xi8>, tensor<2x3xi8>, tensor<2x2xi8>) -> tensor<2x6xi8>
  %wide0 = arith.extsi %r0 : tensor<2x6xi8> to tensor<2x6xi32>
  %any0 = tensor.cast %wide0 : tensor<2x6xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[[0.0, -0.5]]> : tensor<1x2xf32>}> : () -> tensor<1x2xf32>
  %b1 = "tosa.const"() <{values = dense<[[-2.25, -3.75], [2.0, 2.25]]> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
  %r1 = call @concat_rows(%a1, %b1) : (tensor<1x2xf32>, tensor<2x2xf32>) -> tensor<3x2xf32>
  %any1 = tensor.cast %r1 : tensor<3x2xf32> to tensor<*xf32>
  call @printMemrefF32(%any1) : (tensor<*xf32>) -> ()
  return
}

// The padding is (before, after) for each dimension in turn.

func.func private @pad_byte(%a: tensor<2x3xi8>) -> tensor<3x6xi8> {
  %0 = tosa.const_shape {values = dense<[1, 0, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %1 = "tosa.const"() <{values = dense<-7> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = tosa.pad %a, %0, %1 : (tensor<2x3xi8>, !tosa.shape<4>, tensor<1xi8>) -> tensor<3x6xi8>
  return %2 : tensor<3x6xi8>
}

func.func private @pad_single(%a: tensor<1x2x2xf32>) -> tensor<2x2x4xf32> {
  %0 = tosa.const_shape {values = dense<[0, 1, 0, 0, 1, 1]> : tensor<6xindex>} : () -> !tosa.shape<6>
  %1 = "tosa.const"() <{values = dense<0.5> : tensor<1xf32>}> : () -> tensor<1xf32>
  %2 = tosa.pad %a, %0, %1 : (tensor<1x2x2xf32>, !tosa.shape<6>, tensor<1xf32>) -> tensor<2x2x4xf32>
  return %2 : tensor<2x2x4xf32>
}

// CHECK: sizes = [3, 6]
// CHECK-NEXT{LITERAL}: [[-7, -7, -7, -7, -7, -7],
// CHECK-NEXT{LITERAL}: [-7, -7, -104, -61, -74, -7],
// CHECK-NEXT{LITERAL}: [-7, -7, 55, 40, 55, -7]]
// CHECK: sizes = [2, 2, 4]
// CHECK-NEXT{LITERAL}: [[[0.5, -0.25, -1, 0.5],
// CHECK-NEXT{LITERAL}: [0.5, 2.5, -0.25, 0.5]],
// CHECK-NEXT{LITERAL}: [[0.5, 0.5, 0.5, 0.5],
// CHECK-NEXT{LITERAL}: [0.5, 0.5, 0.5, 0.5]]]
func.func private @pad() {
  %a0 = "tosa.const"() <{values = dense<[[-104, -61, -74], [55, 40, 55]]> : tensor<2x3xi8>}> : () -> tensor<2x3xi8>
  %r0 = call @pad_byte(%a0) : (tensor<2x3xi8>) -> tensor<3x6xi8>
  %wide0 = arith.extsi %r0 : tensor<3x6xi8> to tensor<3x6xi32>
  %any0 = tensor.cast %wide0 : tensor<3x6xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[[[-0.25, -1.0], [2.5, -0.25]]]> : tensor<1x2x2xf32>}> : () -> tensor<1x2x2xf32>
  %r1 = call @pad_single(%a1) : (tensor<1x2x2xf32>) -> tensor<2x2x4xf32>
  %any1 = tensor.cast %r1 : tensor<2x2x4xf32> to tensor<*xf32>
  call @printMemrefF32(%any1) : (tensor<*xf32>) -> ()
  return
}

// tosa.reshape keeps row-major order; one size may be -1.

func.func private @reshape_regroup(%a: tensor<2x6xi8>) -> tensor<3x2x2xi8> {
  %0 = tosa.const_shape {values = dense<[3, 2, 2]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %1 = tosa.reshape %a, %0 : (tensor<2x6xi8>, !tosa.shape<3>) -> tensor<3x2x2xi8>
  return %1 : tensor<3x2x2xi8>
}

func.func private @reshape_infer(%a: tensor<?x3xf32>) -> tensor<?x2xf32> {
  %0 = tosa.const_shape {values = dense<[-1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = tosa.reshape %a, %0 : (tensor<?x3xf32>, !tosa.shape<2>) -> tensor<?x2xf32>
  return %1 : tensor<?x2xf32>
}

// CHECK: sizes = [3, 2, 2]
// CHECK-NEXT{LITERAL}: [[[73, 70],
// CHECK-NEXT{LITERAL}: [-77, 117]],
// CHECK-NEXT{LITERAL}: [[-34, 43],
// CHECK-NEXT{LITERAL}: [49, 66]],
// CHECK-NEXT{LITERAL}: [[53, -25],
// CHECK-NEXT{LITERAL}: [-116, 118]]]
// CHECK: sizes = [3, 2]
// CHECK-NEXT{LITERAL}: [[3.25, -3],
// CHECK-NEXT{LITERAL}: [-1.75, -4],
// CHECK-NEXT{LITERAL}: [3.25, -0.75]]
func.func private @reshape() {
  %a0 = "tosa.const"() <{values = dense<[[73, 70, -77, 117, -34, 43], [49, 66, 53, -25, -116, 118]]> : tensor<2x6xi8>}> : () -> tensor<2x6xi8>
  %r0 = call @reshape_regroup(%a0) : (tensor<2x6xi8>) -> tensor<3x2x2xi8>
  %wide0 = arith.extsi %r0 : tensor<3x2x2xi8> to tensor<3x2x2xi32>
  %any0 = tensor.cast %wide0 : tensor<3x2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1_static = "tosa.const"() <{values = dense<[[3.25, -3.0, -1.75], [-4.0, 3.25, -0.75]]> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %a1 = tensor.cast %a1_static : tensor<2x3xf32> to tensor<?x3xf32>
  %r1 = call @reshape_infer(%a1) : (tensor<?x3xf32>) -> tensor<?x2xf32>
  %any1 = tensor.cast %r1 : tensor<?x2xf32> to tensor<*xf32>
  call @printMemrefF32(%any1) : (tensor<*xf32>) -> ()
  return
}

// tosa.reverse.

func.func private @reverse_axis0(%a: tensor<2x2x3xi8>) -> tensor<2x2x3xi8> {
  %0 = tosa.reverse %a {axis = 0 : i32} : (tensor<2x2x3xi8>) -> tensor<2x2x3xi8>
  return %0 : tensor<2x2x3xi8>
}

func.func private @reverse_axis2(%a: tensor<2x2x3xi8>) -> tensor<2x2x3xi8> {
  %0 = tosa.reverse %a {axis = 2 : i32} : (tensor<2x2x3xi8>) -> tensor<2x2x3xi8>
  return %0 : tensor<2x2x3xi8>
}

// CHECK: sizes = [2, 2, 3]
// CHECK-NEXT{LITERAL}: [[[-66, -50, -124],
// CHECK-NEXT{LITERAL}: [72, 121, -53]],
// CHECK-NEXT{LITERAL}: [[113, 117, 28],
// CHECK-NEXT{LITERAL}: [26, 42, -28]]]
// CHECK: sizes = [2, 2, 3]
// CHECK-NEXT{LITERAL}: [[[-18, -69, 27],
// CHECK-NEXT{LITERAL}: [61, -73, -39]],
// CHECK-NEXT{LITERAL}: [[-69, -27, 84],
// CHECK-NEXT{LITERAL}: [65, 108, 95]]]
func.func private @reverse() {
  %a0 = "tosa.const"() <{values = dense<[[[113, 117, 28], [26, 42, -28]], [[-66, -50, -124], [72, 121, -53]]]> : tensor<2x2x3xi8>}> : () -> tensor<2x2x3xi8>
  %r0 = call @reverse_axis0(%a0) : (tensor<2x2x3xi8>) -> tensor<2x2x3xi8>
  %wide0 = arith.extsi %r0 : tensor<2x2x3xi8> to tensor<2x2x3xi32>
  %any0 = tensor.cast %wide0 : tensor<2x2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[[[27, -69, -18], [-39, -73, 61]], [[84, -27, -69], [95, 108, 65]]]> : tensor<2x2x3xi8>}> : () -> tensor<2x2x3xi8>
  %r1 = call @reverse_axis2(%a1) : (tensor<2x2x3xi8>) -> tensor<2x2x3xi8>
  %wide1 = arith.extsi %r1 : tensor<2x2x3xi8> to tensor<2x2x3xi32>
  %any1 = tensor.cast %wide1 : tensor<2x2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  return
}

// tosa.slice takes a start and a size.

func.func private @slice_inner(%a: tensor<3x4x5xi8>) -> tensor<2x3x2xi8> {
  %0 = tosa.const_shape {values = dense<[1, 0, 2]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %1 = tosa.const_shape {values = dense<[2, 3, 2]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %2 = tosa.slice %a, %0, %1 : (tensor<3x4x5xi8>, !tosa.shape<3>, !tosa.shape<3>) -> tensor<2x3x2xi8>
  return %2 : tensor<2x3x2xi8>
}

// CHECK: sizes = [2, 3, 2]
// CHECK-NEXT{LITERAL}: [[[-9, -82],
// CHECK-NEXT{LITERAL}: [-95, -125],
// CHECK-NEXT{LITERAL}: [50, 120]],
// CHECK-NEXT{LITERAL}: [[84, -21],
// CHECK-NEXT{LITERAL}: [-63, -127],
// CHECK-NEXT{LITERAL}: [24, 84]]]
func.func private @slice() {
  %a0 = "tosa.const"() <{values = dense<[[[-71, -31, -75, -42, 42], [74, 85, 49, 117, -4], [67, -28, 118, 14, -29], [-112, 88, 107, 37, 22]], [[-15, 55, -9, -82, -102], [26, 74, -95, -125, -24], [-41, 113, 50, 120, 25], [39, 86, 87, 21, -115]], [[95, -23, 84, -21, 93], [4, 59, -63, -127, 41], [92, -55, 24, 84, -87], [31, -71, -1, 7, -128]]]> : tensor<3x4x5xi8>}> : () -> tensor<3x4x5xi8>
  %r0 = call @slice_inner(%a0) : (tensor<3x4x5xi8>) -> tensor<2x3x2xi8>
  %wide0 = arith.extsi %r0 : tensor<2x3x2xi8> to tensor<2x3x2xi32>
  %any0 = tensor.cast %wide0 : tensor<2x3x2xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// tosa.tile repeats the whole tensor, not each element.

func.func private @tile_both(%a: tensor<2x3xi8>) -> tensor<4x6xi8> {
  %0 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = tosa.tile %a, %0 : (tensor<2x3xi8>, !tosa.shape<2>) -> tensor<4x6xi8>
  return %1 : tensor<4x6xi8>
}

// CHECK: sizes = [4, 6]
// CHECK-NEXT{LITERAL}: [[81, -4, -10, 81, -4, -10],
// CHECK-NEXT{LITERAL}: [-48, -81, 56, -48, -81, 56],
// CHECK-NEXT{LITERAL}: [81, -4, -10, 81, -4, -10],
// CHECK-NEXT{LITERAL}: [-48, -81, 56, -48, -81, 56]]
func.func private @tile() {
  %a0 = "tosa.const"() <{values = dense<[[81, -4, -10], [-48, -81, 56]]> : tensor<2x3xi8>}> : () -> tensor<2x3xi8>
  %r0 = call @tile_both(%a0) : (tensor<2x3xi8>) -> tensor<4x6xi8>
  %wide0 = arith.extsi %r0 : tensor<4x6xi8> to tensor<4x6xi32>
  %any0 = tensor.cast %wide0 : tensor<4x6xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// Dimension i of the result is dimension perms[i] of the input.

func.func private @transpose_rotate(%a: tensor<2x3x4xi8>) -> tensor<4x2x3xi8> {
  %0 = tosa.transpose %a {perms = array<i32: 2, 0, 1>} : (tensor<2x3x4xi8>) -> tensor<4x2x3xi8>
  return %0 : tensor<4x2x3xi8>
}

// CHECK: sizes = [4, 2, 3]
// CHECK-NEXT{LITERAL}: [[[-127, -108, -105],
// CHECK-NEXT{LITERAL}: [-80, -96, 19]],
// CHECK-NEXT{LITERAL}: [[-112, -9, -53],
// CHECK-NEXT{LITERAL}: [56, -102, 58]],
// CHECK-NEXT{LITERAL}: [[-2, -95, 48],
// CHECK-NEXT{LITERAL}: [16, 124, -99]],
// CHECK-NEXT{LITERAL}: [[-90, 24, -61],
// CHECK-NEXT{LITERAL}: [-53, 19, -24]]]
func.func private @transpose() {
  %a0 = "tosa.const"() <{values = dense<[[[-127, -112, -2, -90], [-108, -9, -95, 24], [-105, -53, 48, -61]], [[-80, 56, 16, -53], [-96, -102, 124, 19], [19, 58, -99, -24]]]> : tensor<2x3x4xi8>}> : () -> tensor<2x3x4xi8>
  %r0 = call @transpose_rotate(%a0) : (tensor<2x3x4xi8>) -> tensor<4x2x3xi8>
  %wide0 = arith.extsi %r0 : tensor<4x2x3xi8> to tensor<4x2x3xi32>
  %any0 = tensor.cast %wide0 : tensor<4x2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// result[n, w, c] = values[n, indices[n, w], c].

func.func private @gather_rows(%a: tensor<2x4x3xi8>, %b: tensor<2x3xi32>) -> tensor<2x3x3xi8> {
  %0 = tosa.gather %a, %b : (tensor<2x4x3xi8>, tensor<2x3xi32>) -> tensor<2x3x3xi8>
  return %0 : tensor<2x3x3xi8>
}

// CHECK: sizes = [2, 3, 3]
// CHECK-NEXT{LITERAL}: [[[31, 75, 60],
// CHECK-NEXT{LITERAL}: [-106, -97, 108],
// CHECK-NEXT{LITERAL}: [31, 75, 60]],
// CHECK-NEXT{LITERAL}: [[-108, 26, 49],
// CHECK-NEXT{LITERAL}: [-68, -123, -62],
// CHECK-NEXT{LITERAL}: [-113, -14, 100]]]
func.func private @gather() {
  %a0 = "tosa.const"() <{values = dense<[[[-106, -97, 108], [-59, -38, 3], [-109, -50, -50], [31, 75, 60]], [[-113, -14, 100], [-108, 26, 49], [-68, -123, -62], [-98, 85, -62]]]> : tensor<2x4x3xi8>}> : () -> tensor<2x4x3xi8>
  %b0 = "tosa.const"() <{values = dense<[[3, 0, 3], [1, 2, 0]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %r0 = call @gather_rows(%a0, %b0) : (tensor<2x4x3xi8>, tensor<2x3xi32>) -> tensor<2x3x3xi8>
  %wide0 = arith.extsi %r0 : tensor<2x3x3xi8> to tensor<2x3x3xi32>
  %any0 = tensor.cast %wide0 : tensor<2x3x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// result[n, indices[n, w], c] = input[n, w, c]; other rows keep their values.

func.func private @scatter_rows(%a: tensor<2x4x2xf32>, %b: tensor<2x2xi32>, %c: tensor<2x2x2xf32>) -> tensor<2x4x2xf32> {
  %0 = tosa.scatter %a, %b, %c : (tensor<2x4x2xf32>, tensor<2x2xi32>, tensor<2x2x2xf32>) -> tensor<2x4x2xf32>
  return %0 : tensor<2x4x2xf32>
}

// CHECK: sizes = [2, 4, 2]
// CHECK-NEXT{LITERAL}: [[[1.5, 0.25],
// CHECK-NEXT{LITERAL}: [0.25, 0.75],
// CHECK-NEXT{LITERAL}: [-1.75, -3.25],
// CHECK-NEXT{LITERAL}: [-2.25, -3.25]],
// CHECK-NEXT{LITERAL}: [[-1.5, -3.75],
// CHECK-NEXT{LITERAL}: [0, 2.25],
// CHECK-NEXT{LITERAL}: [3.25, 2.5],
// CHECK-NEXT{LITERAL}: [-1.25, 3.5]]]
func.func private @scatter() {
  %a0 = "tosa.const"() <{values = dense<[[[-3.75, -3.75], [0.25, 0.75], [-1.75, -3.25], [4.0, -2.5]], [[-1.5, -3.75], [-0.25, -0.25], [-2.5, -1.25], [-1.25, 3.5]]]> : tensor<2x4x2xf32>}> : () -> tensor<2x4x2xf32>
  %b0 = "tosa.const"() <{values = dense<[[3, 0], [1, 2]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %c0 = "tosa.const"() <{values = dense<[[[-2.25, -3.25], [1.5, 0.25]], [[0.0, 2.25], [3.25, 2.5]]]> : tensor<2x2x2xf32>}> : () -> tensor<2x2x2xf32>
  %r0 = call @scatter_rows(%a0, %b0, %c0) : (tensor<2x4x2xf32>, tensor<2x2xi32>, tensor<2x2x2xf32>) -> tensor<2x4x2xf32>
  %any0 = tensor.cast %r0 : tensor<2x4x2xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  return
}

func.func @main() {
  call @concat() : () -> ()
  call @pad() : () -> ()
  call @reshape() : () -> ()
  call @reverse() : () -> ()
  call @slice() : () -> ()
  call @tile() : () -> ()
  call @transpose() : () -> ()
  call @gather() : () -> ()
  call @scatter() : () -> ()
  return
}
