// test: run
func.func private @printMemrefF32(tensor<*xf32>)
func.func private @printMemrefI32(tensor<*xi32>)

// The first of equal maxima wins, and the axis is dropped. The first NaN wins, unless IGNORE.

func.func private @argmax_byte(%a: tensor<3x4xi8>) -> tensor<3xi32> {
  %0 = tosa.argmax %a {axis = 1 : i32} : (tensor<3x4xi8>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

func.func private @argmax_propagate(%a: tensor<2x4xf32>) -> tensor<2xi32> {
  %0 = tosa.argmax %a {axis = 1 : i32} : (tensor<2x4xf32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

func.func private @argmax_ignore(%a: tensor<2x4xf32>) -> tensor<2xi32> {
  %0 = tosa.argmax %a {axis = 1 : i32, nan_mode = IGNORE} : (tensor<2x4xf32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [1, 0, 2]
// CHECK: sizes = [2]
// CHECK-NEXT{LITERAL}: [1, 0]
// CHECK: sizes = [2]
// CHECK-NEXT{LITERAL}: [2, 2]
func.func private @argmax() {
  %a0 = "tosa.const"() <{values = dense<[[3, 9, 9, 1], [-128, -128, -128, -128], [-5, -7, -2, -3]]> : tensor<3x4xi8>}> : () -> tensor<3x4xi8>
  %r0 = call @argmax_byte(%a0) : (tensor<3x4xi8>) -> tensor<3xi32>
  %any0 = tensor.cast %r0 : tensor<3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[[1.0, 0x7FC00000, 5.0, 0x7FC00000], [0x7FC00000, -2.0, -1.0, -1.0]]> : tensor<2x4xf32>}> : () -> tensor<2x4xf32>
  %r1 = call @argmax_propagate(%a1) : (tensor<2x4xf32>) -> tensor<2xi32>
  %any1 = tensor.cast %r1 : tensor<2xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  %a2 = "tosa.const"() <{values = dense<[[1.0, 0x7FC00000, 5.0, 0x7FC00000], [0x7FC00000, -2.0, -1.0, -1.0]]> : tensor<2x4xf32>}> : () -> tensor<2x4xf32>
  %r2 = call @argmax_ignore(%a2) : (tensor<2x4xf32>) -> tensor<2xi32>
  %any2 = tensor.cast %r2 : tensor<2xi32> to tensor<*xi32>
  call @printMemrefI32(%any2) : (tensor<*xi32>) -> ()
  return
}

// tosa.reduce_all keeps the axis, with size 1.

func.func private @reduce_all_axis0(%a: tensor<3x3xi1>) -> tensor<1x3xi1> {
  %0 = tosa.reduce_all %a {axis = 0 : i32} : (tensor<3x3xi1>) -> tensor<1x3xi1>
  return %0 : tensor<1x3xi1>
}

func.func private @reduce_all_axis1(%a: tensor<3x3xi1>) -> tensor<3x1xi1> {
  %0 = tosa.reduce_all %a {axis = 1 : i32} : (tensor<3x3xi1>) -> tensor<3x1xi1>
  return %0 : tensor<3x1xi1>
}

// CHECK: sizes = [1, 3]
// CHECK-NEXT{LITERAL}: [[1, 0, 0]]
// CHECK: sizes = [3, 1]
// CHECK-NEXT{LITERAL}: [[1],
// CHECK-NEXT{LITERAL}: [0],
// CHECK-NEXT{LITERAL}: [0]]
func.func private @reduce_all() {
  %a0 = "tosa.const"() <{values = dense<[[true, false, true], [true, false, false], [true, false, true]]> : tensor<3x3xi1>}> : () -> tensor<3x3xi1>
  %r0 = call @reduce_all_axis0(%a0) : (tensor<3x3xi1>) -> tensor<1x3xi1>
  %wide0 = arith.extui %r0 : tensor<1x3xi1> to tensor<1x3xi32>
  %any0 = tensor.cast %wide0 : tensor<1x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[[true, true, true], [false, true, false], [false, false, false]]> : tensor<3x3xi1>}> : () -> tensor<3x3xi1>
  %r1 = call @reduce_all_axis1(%a1) : (tensor<3x3xi1>) -> tensor<3x1xi1>
  %wide1 = arith.extui %r1 : tensor<3x1xi1> to tensor<3x1xi32>
  %any1 = tensor.cast %wide1 : tensor<3x1xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  return
}

// tosa.reduce_any keeps the axis, with size 1.

func.func private @reduce_any_axis0(%a: tensor<3x3xi1>) -> tensor<1x3xi1> {
  %0 = tosa.reduce_any %a {axis = 0 : i32} : (tensor<3x3xi1>) -> tensor<1x3xi1>
  return %0 : tensor<1x3xi1>
}

func.func private @reduce_any_axis1(%a: tensor<3x3xi1>) -> tensor<3x1xi1> {
  %0 = tosa.reduce_any %a {axis = 1 : i32} : (tensor<3x3xi1>) -> tensor<3x1xi1>
  return %0 : tensor<3x1xi1>
}

// CHECK: sizes = [1, 3]
// CHECK-NEXT{LITERAL}: [[1, 0, 1]]
// CHECK: sizes = [3, 1]
// CHECK-NEXT{LITERAL}: [[1],
// CHECK-NEXT{LITERAL}: [1],
// CHECK-NEXT{LITERAL}: [0]]
func.func private @reduce_any() {
  %a0 = "tosa.const"() <{values = dense<[[true, false, true], [true, false, false], [true, false, true]]> : tensor<3x3xi1>}> : () -> tensor<3x3xi1>
  %r0 = call @reduce_any_axis0(%a0) : (tensor<3x3xi1>) -> tensor<1x3xi1>
  %wide0 = arith.extui %r0 : tensor<1x3xi1> to tensor<1x3xi32>
  %any0 = tensor.cast %wide0 : tensor<1x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[[true, true, true], [false, true, false], [false, false, false]]> : tensor<3x3xi1>}> : () -> tensor<3x3xi1>
  %r1 = call @reduce_any_axis1(%a1) : (tensor<3x3xi1>) -> tensor<3x1xi1>
  %wide1 = arith.extui %r1 : tensor<3x1xi1> to tensor<3x1xi32>
  %any1 = tensor.cast %wide1 : tensor<3x1xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  return
}

// tosa.reduce_max: with IGNORE, only a row of nothing but NaN gives NaN.

func.func private @reduce_max_byte(%a: tensor<2x3x4xi8>) -> tensor<2x1x4xi8> {
  %0 = tosa.reduce_max %a {axis = 1 : i32} : (tensor<2x3x4xi8>) -> tensor<2x1x4xi8>
  return %0 : tensor<2x1x4xi8>
}

func.func private @reduce_max_propagate(%a: tensor<3x3xf32>) -> tensor<3x1xf32> {
  %0 = tosa.reduce_max %a {axis = 1 : i32} : (tensor<3x3xf32>) -> tensor<3x1xf32>
  return %0 : tensor<3x1xf32>
}

func.func private @reduce_max_ignore(%a: tensor<3x3xf32>) -> tensor<3x1xf32> {
  %0 = tosa.reduce_max %a {axis = 1 : i32, nan_mode = IGNORE} : (tensor<3x3xf32>) -> tensor<3x1xf32>
  return %0 : tensor<3x1xf32>
}

// CHECK: sizes = [2, 1, 4]
// CHECK-NEXT{LITERAL}: [[[10, 70, 5, 48]],
// CHECK-NEXT{LITERAL}: [[105, 126, 96, 45]]]
// CHECK: sizes = [3, 1]
// CHECK-NEXT{LITERAL}: [[nan],
// CHECK-NEXT{LITERAL}: [nan],
// CHECK-NEXT{LITERAL}: [-2]]
// CHECK: sizes = [3, 1]
// CHECK-NEXT{LITERAL}: [[3],
// CHECK-NEXT{LITERAL}: [nan],
// CHECK-NEXT{LITERAL}: [-2]]
func.func private @reduce_max() {
  %a0 = "tosa.const"() <{values = dense<[[[10, -103, -109, 48], [-122, 70, 5, -27], [-4, 31, -42, -77]], [[63, -46, 54, 45], [-115, 126, 96, -118], [105, 79, -59, -55]]]> : tensor<2x3x4xi8>}> : () -> tensor<2x3x4xi8>
  %r0 = call @reduce_max_byte(%a0) : (tensor<2x3x4xi8>) -> tensor<2x1x4xi8>
  %wide0 = arith.extsi %r0 : tensor<2x1x4xi8> to tensor<2x1x4xi32>
  %any0 = tensor.cast %wide0 : tensor<2x1x4xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[[1.0, 0x7FC00000, 3.0], [0x7FC00000, 0x7FC00000, 0x7FC00000], [-2.0, -5.0, -3.0]]> : tensor<3x3xf32>}> : () -> tensor<3x3xf32>
  %r1 = call @reduce_max_propagate(%a1) : (tensor<3x3xf32>) -> tensor<3x1xf32>
  %any1 = tensor.cast %r1 : tensor<3x1xf32> to tensor<*xf32>
  call @printMemrefF32(%any1) : (tensor<*xf32>) -> ()
  %a2 = "tosa.const"() <{values = dense<[[1.0, 0x7FC00000, 3.0], [0x7FC00000, 0x7FC00000, 0x7FC00000], [-2.0, -5.0, -3.0]]> : tensor<3x3xf32>}> : () -> tensor<3x3xf32>
  %r2 = call @reduce_max_ignore(%a2) : (tensor<3x3xf32>) -> tensor<3x1xf32>
  %any2 = tensor.cast %r2 : tensor<3x1xf32> to tensor<*xf32>
  call @printMemrefF32(%any2) : (tensor<*xf32>) -> ()
  return
}

// tosa.reduce_min: with IGNORE, only a row of nothing but NaN gives NaN.

func.func private @reduce_min_byte(%a: tensor<2x3x4xi8>) -> tensor<2x1x4xi8> {
  %0 = tosa.reduce_min %a {axis = 1 : i32} : (tensor<2x3x4xi8>) -> tensor<2x1x4xi8>
  return %0 : tensor<2x1x4xi8>
}

func.func private @reduce_min_propagate(%a: tensor<3x3xf32>) -> tensor<3x1xf32> {
  %0 = tosa.reduce_min %a {axis = 1 : i32} : (tensor<3x3xf32>) -> tensor<3x1xf32>
  return %0 : tensor<3x1xf32>
}

func.func private @reduce_min_ignore(%a: tensor<3x3xf32>) -> tensor<3x1xf32> {
  %0 = tosa.reduce_min %a {axis = 1 : i32, nan_mode = IGNORE} : (tensor<3x3xf32>) -> tensor<3x1xf32>
  return %0 : tensor<3x1xf32>
}

// CHECK: sizes = [2, 1, 4]
// CHECK-NEXT{LITERAL}: [[[-95, -87, -87, 62]],
// CHECK-NEXT{LITERAL}: [[-95, -114, -53, -117]]]
// CHECK: sizes = [3, 1]
// CHECK-NEXT{LITERAL}: [[nan],
// CHECK-NEXT{LITERAL}: [nan],
// CHECK-NEXT{LITERAL}: [2]]
// CHECK: sizes = [3, 1]
// CHECK-NEXT{LITERAL}: [[1],
// CHECK-NEXT{LITERAL}: [nan],
// CHECK-NEXT{LITERAL}: [2]]
func.func private @reduce_min() {
  %a0 = "tosa.const"() <{values = dense<[[[90, -17, -39, 69], [53, -87, -87, 62], [-95, 68, 103, 86]], [[105, 102, -53, -44], [-95, -114, 45, 16], [-70, 76, 24, -117]]]> : tensor<2x3x4xi8>}> : () -> tensor<2x3x4xi8>
  %r0 = call @reduce_min_byte(%a0) : (tensor<2x3x4xi8>) -> tensor<2x1x4xi8>
  %wide0 = arith.extsi %r0 : tensor<2x1x4xi8> to tensor<2x1x4xi32>
  %any0 = tensor.cast %wide0 : tensor<2x1x4xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[[1.0, 0x7FC00000, 3.0], [0x7FC00000, 0x7FC00000, 0x7FC00000], [2.0, 5.0, 3.0]]> : tensor<3x3xf32>}> : () -> tensor<3x3xf32>
  %r1 = call @reduce_min_propagate(%a1) : (tensor<3x3xf32>) -> tensor<3x1xf32>
  %any1 = tensor.cast %r1 : tensor<3x1xf32> to tensor<*xf32>
  call @printMemrefF32(%any1) : (tensor<*xf32>) -> ()
  %a2 = "tosa.const"() <{values = dense<[[1.0, 0x7FC00000, 3.0], [0x7FC00000, 0x7FC00000, 0x7FC00000], [2.0, 5.0, 3.0]]> : tensor<3x3xf32>}> : () -> tensor<3x3xf32>
  %r2 = call @reduce_min_ignore(%a2) : (tensor<3x3xf32>) -> tensor<3x1xf32>
  %any2 = tensor.cast %r2 : tensor<3x1xf32> to tensor<*xf32>
  call @printMemrefF32(%any2) : (tensor<*xf32>) -> ()
  return
}

// tosa.reduce_product.

func.func private @reduce_product_single(%a: tensor<3x4xf32>) -> tensor<3x1xf32> {
  %0 = tosa.reduce_product %a {axis = 1 : i32} : (tensor<3x4xf32>) -> tensor<3x1xf32>
  return %0 : tensor<3x1xf32>
}

// CHECK: sizes = [3, 1]
// CHECK-NEXT{LITERAL}: [[5.6875],
// CHECK-NEXT{LITERAL}: [28.793],
// CHECK-NEXT{LITERAL}: [27.5625]]
func.func private @reduce_product() {
  %a0 = "tosa.const"() <{values = dense<[[1.0, 3.25, 1.75, 1.0], [3.25, 1.75, 2.25, 2.25], [3.5, 1.5, 1.5, 3.5]]> : tensor<3x4xf32>}> : () -> tensor<3x4xf32>
  %r0 = call @reduce_product_single(%a0) : (tensor<3x4xf32>) -> tensor<3x1xf32>
  %any0 = tensor.cast %r0 : tensor<3x1xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  return
}

// tosa.reduce_sum keeps the axis, with size 1.

func.func private @reduce_sum_single(%a: tensor<2x3x4xf32>) -> tensor<1x3x4xf32> {
  %0 = tosa.reduce_sum %a {axis = 0 : i32} : (tensor<2x3x4xf32>) -> tensor<1x3x4xf32>
  return %0 : tensor<1x3x4xf32>
}

func.func private @reduce_sum_word(%a: tensor<3x5xi32>) -> tensor<3x1xi32> {
  %0 = tosa.reduce_sum %a {axis = 1 : i32} : (tensor<3x5xi32>) -> tensor<3x1xi32>
  return %0 : tensor<3x1xi32>
}

// CHECK: sizes = [1, 3, 4]
// CHECK-NEXT{LITERAL}: [[[-2, 6.5, -5.75, 4.25],
// CHECK-NEXT{LITERAL}: [7, -1.5, -1.75, 2.5],
// CHECK-NEXT{LITERAL}: [0.25, 2.25, -1.75, -1.75]]]
// CHECK: sizes = [3, 1]
// CHECK-NEXT{LITERAL}: [[-134293615],
// CHECK-NEXT{LITERAL}: [126581385],
// CHECK-NEXT{LITERAL}: [150279382]]
func.func private @reduce_sum() {
  %a0 = "tosa.const"() <{values = dense<[[[-3.75, 3.75, -1.75, 1.75], [3.75, 2.0, 1.0, 2.25], [-1.25, 4.0, 0.5, -3.0]], [[1.75, 2.75, -4.0, 2.5], [3.25, -3.5, -2.75, 0.25], [1.5, -1.75, -2.25, 1.25]]]> : tensor<2x3x4xf32>}> : () -> tensor<2x3x4xf32>
  %r0 = call @reduce_sum_single(%a0) : (tensor<2x3x4xf32>) -> tensor<1x3x4xf32>
  %any0 = tensor.cast %r0 : tensor<1x3x4xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[[26116328, -75775212, -58714315, 30359906, -56280322], [8724651, -3024510, -49163941, 76574179, 93471006], [81381936, 45120119, -17639465, 37943892, 3472900]]> : tensor<3x5xi32>}> : () -> tensor<3x5xi32>
  %r1 = call @reduce_sum_word(%a1) : (tensor<3x5xi32>) -> tensor<3x1xi32>
  %any1 = tensor.cast %r1 : tensor<3x1xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  return
}

func.func @main() {
  call @argmax() : () -> ()
  call @reduce_all() : () -> ()
  call @reduce_any() : () -> ()
  call @reduce_max() : () -> ()
  call @reduce_min() : () -> ()
  call @reduce_product() : () -> ()
  call @reduce_sum() : () -> ()
  return
}
