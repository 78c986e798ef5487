// test: run
func.func private @printMemrefF32(tensor<*xf32>)
func.func private @printMemrefI32(tensor<*xi32>)
func.func private @printMemrefI64(tensor<*xi64>)

// tosa.abs of floats and integers.

func.func private @abs_single(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = tosa.abs %a : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

func.func private @abs_word(%a: tensor<4xi32>) -> tensor<4xi32> {
  %0 = tosa.abs %a : (tensor<4xi32>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// CHECK: sizes = [4]
// CHECK-NEXT{LITERAL}: [2.5, 0, 3, inf]
// CHECK: sizes = [4]
// CHECK-NEXT{LITERAL}: [2147483647, 1, 0, 2147483647]
func.func private @abs() {
  %a0 = "tosa.const"() <{values = dense<[-2.5, -0.0, 3.0, 0xFF800000]> : tensor<4xf32>}> : () -> tensor<4xf32>
  %r0 = call @abs_single(%a0) : (tensor<4xf32>) -> tensor<4xf32>
  %any0 = tensor.cast %r0 : tensor<4xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[-2147483647, -1, 0, 2147483647]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %r1 = call @abs_word(%a1) : (tensor<4xi32>) -> tensor<4xi32>
  %any1 = tensor.cast %r1 : tensor<4xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  return
}

// tosa.add: a size of 1 broadcasts on either side, also when it is known only at run time.

func.func private @add_single(%a: tensor<2x1x3xf32>, %b: tensor<1x2x3xf32>) -> tensor<2x2x3xf32> {
  %0 = tosa.add %a, %b : (tensor<2x1x3xf32>, tensor<1x2x3xf32>) -> tensor<2x2x3xf32>
  return %0 : tensor<2x2x3xf32>
}

func.func private @add_word(%a: tensor<2x3xi32>, %b: tensor<2x1xi32>) -> tensor<2x3xi32> {
  %0 = tosa.add %a, %b : (tensor<2x3xi32>, tensor<2x1xi32>) -> tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}

func.func private @add_dynamic(%a: tensor<?x3xf32>, %b: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %0 = tosa.add %a, %b : (tensor<?x3xf32>, tensor<?x3xf32>) -> tensor<?x3xf32>
  return %0 : tensor<?x3xf32>
}

// CHECK: sizes = [2, 2, 3]
// CHECK-NEXT{LITERAL}: [[[3.75, -4.25, 4.5],
// CHECK-NEXT{LITERAL}: [-1.75, 0.25, 4.75]],
// CHECK-NEXT{LITERAL}: [[6.5, -7, -2.5],
// CHECK-NEXT{LITERAL}: [1, -2.5, -2.25]]]
// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[992067746, 372419044, -716195243],
// CHECK-NEXT{LITERAL}: [839386496, 585146923, -469163723]]
// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[3, 0, 1],
// CHECK-NEXT{LITERAL}: [2, -7.5, -2.75]]
func.func private @add() {
  %a0 = "tosa.const"() <{values = dense<[[[1.25, -0.75, 3.5]], [[4.0, -3.5, -3.5]]]> : tensor<2x1x3xf32>}> : () -> tensor<2x1x3xf32>
  %b0 = "tosa.const"() <{values = dense<[[[2.5, -3.5, 1.0], [-3.0, 1.0, 1.25]]]> : tensor<1x2x3xf32>}> : () -> tensor<1x2x3xf32>
  %r0 = call @add_single(%a0, %b0) : (tensor<2x1x3xf32>, tensor<1x2x3xf32>) -> tensor<2x2x3xf32>
  %any0 = tensor.cast %r0 : tensor<2x2x3xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[[992067789, 372419087, -716195200], [839386529, 585146956, -469163690]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %b1 = "tosa.const"() <{values = dense<[[-43], [-33]]> : tensor<2x1xi32>}> : () -> tensor<2x1xi32>
  %r1 = call @add_word(%a1, %b1) : (tensor<2x3xi32>, tensor<2x1xi32>) -> tensor<2x3xi32>
  %any1 = tensor.cast %r1 : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  %a2_static = "tosa.const"() <{values = dense<[[0.75, -3.5, 0.25]]> : tensor<1x3xf32>}> : () -> tensor<1x3xf32>
  %a2 = tensor.cast %a2_static : tensor<1x3xf32> to tensor<?x3xf32>
  %b2_static = "tosa.const"() <{values = dense<[[2.25, 3.5, 0.75], [1.25, -4.0, -3.0]]> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %b2 = tensor.cast %b2_static : tensor<2x3xf32> to tensor<?x3xf32>
  %r2 = call @add_dynamic(%a2, %b2) : (tensor<?x3xf32>, tensor<?x3xf32>) -> tensor<?x3xf32>
  %any2 = tensor.cast %r2 : tensor<?x3xf32> to tensor<*xf32>
  call @printMemrefF32(%any2) : (tensor<*xf32>) -> ()
  return
}

// tosa.sub: a size of 1 broadcasts on either side, also when it is known only at run time.

func.func private @sub_single(%a: tensor<2x1x3xf32>, %b: tensor<1x2x3xf32>) -> tensor<2x2x3xf32> {
  %0 = tosa.sub %a, %b : (tensor<2x1x3xf32>, tensor<1x2x3xf32>) -> tensor<2x2x3xf32>
  return %0 : tensor<2x2x3xf32>
}

func.func private @sub_word(%a: tensor<2x3xi32>, %b: tensor<2x1xi32>) -> tensor<2x3xi32> {
  %0 = tosa.sub %a, %b : (tensor<2x3xi32>, tensor<2x1xi32>) -> tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}

func.func private @sub_dynamic(%a: tensor<?x3xf32>, %b: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %0 = tosa.sub %a, %b : (tensor<?x3xf32>, tensor<?x3xf32>) -> tensor<?x3xf32>
  return %0 : tensor<?x3xf32>
}

// CHECK: sizes = [2, 2, 3]
// CHECK-NEXT{LITERAL}: [[[0, 2.25, 1.75],
// CHECK-NEXT{LITERAL}: [2, 6.5, -0.25]],
// CHECK-NEXT{LITERAL}: [[-3.5, -3, 4],
// CHECK-NEXT{LITERAL}: [-1.5, 1.25, 2]]]
// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[557093728, -834472713, -625266489],
// CHECK-NEXT{LITERAL}: [-533320751, -770306852, -415268264]]
// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[-2.25, 3.75, -6.75],
// CHECK-NEXT{LITERAL}: [0, 0, -2.25]]
func.func private @sub() {
  %a0 = "tosa.const"() <{values = dense<[[[1.75, 2.75, 0.0]], [[-1.75, -2.5, 2.25]]]> : tensor<2x1x3xf32>}> : () -> tensor<2x1x3xf32>
  %b0 = "tosa.const"() <{values = dense<[[[1.75, 0.5, -1.75], [-0.25, -3.75, 0.25]]]> : tensor<1x2x3xf32>}> : () -> tensor<1x2x3xf32>
  %r0 = call @sub_single(%a0, %b0) : (tensor<2x1x3xf32>, tensor<1x2x3xf32>) -> tensor<2x2x3xf32>
  %any0 = tensor.cast %r0 : tensor<2x2x3xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[[557093731, -834472710, -625266486], [-533320722, -770306823, -415268235]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %b1 = "tosa.const"() <{values = dense<[[3], [29]]> : tensor<2x1xi32>}> : () -> tensor<2x1xi32>
  %r1 = call @sub_word(%a1, %b1) : (tensor<2x3xi32>, tensor<2x1xi32>) -> tensor<2x3xi32>
  %any1 = tensor.cast %r1 : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  %a2_static = "tosa.const"() <{values = dense<[[-1.25, 0.75, -3.75]]> : tensor<1x3xf32>}> : () -> tensor<1x3xf32>
  %a2 = tensor.cast %a2_static : tensor<1x3xf32> to tensor<?x3xf32>
  %b2_static = "tosa.const"() <{values = dense<[[1.0, -3.0, 3.0], [-1.25, 0.75, -1.5]]> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %b2 = tensor.cast %b2_static : tensor<2x3xf32> to tensor<?x3xf32>
  %r2 = call @sub_dynamic(%a2, %b2) : (tensor<?x3xf32>, tensor<?x3xf32>) -> tensor<?x3xf32>
  %any2 = tensor.cast %r2 : tensor<?x3xf32> to tensor<*xf32>
  call @printMemrefF32(%any2) : (tensor<*xf32>) -> ()
  return
}

// tosa.mul widens narrow integers; a shift rounds the 64-bit product, with ties upwards.

func.func private @mul_single(%a: tensor<2x3xf32>, %b: tensor<2x1xf32>) -> tensor<2x3xf32> {
  %0 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %1 = tosa.mul %a, %b, %0 : (tensor<2x3xf32>, tensor<2x1xf32>, tensor<1xi8>) -> tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}

func.func private @mul_widened(%a: tensor<4xi8>, %b: tensor<4xi8>) -> tensor<4xi32> {
  %0 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %1 = tosa.mul %a, %b, %0 : (tensor<4xi8>, tensor<4xi8>, tensor<1xi8>) -> tensor<4xi32>
  return %1 : tensor<4xi32>
}

func.func private @mul_wrapped(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %0 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %1 = tosa.mul %a, %b, %0 : (tensor<3xi32>, tensor<3xi32>, tensor<1xi8>) -> tensor<3xi32>
  return %1 : tensor<3xi32>
}

func.func private @mul_shifted(%a: tensor<4xi32>, %b: tensor<4xi32>) -> tensor<4xi32> {
  %0 = "tosa.const"() <{values = dense<2> : tensor<1xi8>}> : () -> tensor<1xi8>
  %1 = tosa.mul %a, %b, %0 : (tensor<4xi32>, tensor<4xi32>, tensor<1xi8>) -> tensor<4xi32>
  return %1 : tensor<4xi32>
}

// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[0.5, -1.75, 2],
// CHECK-NEXT{LITERAL}: [-7.5, -12.1875, 9.375]]
// CHECK: sizes = [4]
// CHECK-NEXT{LITERAL}: [16384, -16256, 16129, -15]
// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [-2, 65536, -21]
// CHECK: sizes = [4]
// CHECK-NEXT{LITERAL}: [1610612735, -1, 2, -249750749]
func.func private @mul() {
  %a0 = "tosa.const"() <{values = dense<[[1.0, -3.5, 4.0], [2.0, 3.25, -2.5]]> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %b0 = "tosa.const"() <{values = dense<[[0.5], [-3.75]]> : tensor<2x1xf32>}> : () -> tensor<2x1xf32>
  %r0 = call @mul_single(%a0, %b0) : (tensor<2x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
  %any0 = tensor.cast %r0 : tensor<2x3xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[-128, -128, 127, 3]> : tensor<4xi8>}> : () -> tensor<4xi8>
  %b1 = "tosa.const"() <{values = dense<[-128, 127, 127, -5]> : tensor<4xi8>}> : () -> tensor<4xi8>
  %r1 = call @mul_widened(%a1, %b1) : (tensor<4xi8>, tensor<4xi8>) -> tensor<4xi32>
  %any1 = tensor.cast %r1 : tensor<4xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  %a2 = "tosa.const"() <{values = dense<[2147483647, 65536, -3]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %b2 = "tosa.const"() <{values = dense<[2, 65537, 7]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %r2 = call @mul_wrapped(%a2, %b2) : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  %any2 = tensor.cast %r2 : tensor<3xi32> to tensor<*xi32>
  call @printMemrefI32(%any2) : (tensor<*xi32>) -> ()
  %a3 = "tosa.const"() <{values = dense<[2147483647, -6, 6, -1000003]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %b3 = "tosa.const"() <{values = dense<[3, 1, 1, 999]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %r3 = call @mul_shifted(%a3, %b3) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %any3 = tensor.cast %r3 : tensor<4xi32> to tensor<*xi32>
  call @printMemrefI32(%any3) : (tensor<*xi32>) -> ()
  return
}

// For i8: -(x - input zero point) + output zero point, saturated.

func.func private @negate_single(%a: tensor<3xf32>) -> tensor<3xf32> {
  %0 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %1 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %2 = tosa.negate %a, %0, %1 : (tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<3xf32>
  return %2 : tensor<3xf32>
}

func.func private @negate_word(%a: tensor<3xi32>) -> tensor<3xi32> {
  %0 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %2 = tosa.negate %a, %0, %1 : (tensor<3xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
  return %2 : tensor<3xi32>
}

func.func private @negate_byte(%a: tensor<5xi8>) -> tensor<5xi8> {
  %0 = "tosa.const"() <{values = dense<7> : tensor<1xi8>}> : () -> tensor<1xi8>
  %1 = "tosa.const"() <{values = dense<20> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = tosa.negate %a, %0, %1 : (tensor<5xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<5xi8>
  return %2 : tensor<5xi8>
}

// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [1.5, -0, -inf]
// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [2147483647, 0, -9]
// CHECK: sizes = [5]
// CHECK-NEXT{LITERAL}: [127, 127, 27, 20, -100]
func.func private @negate() {
  %a0 = "tosa.const"() <{values = dense<[-1.5, 0.0, 0x7F800000]> : tensor<3xf32>}> : () -> tensor<3xf32>
  %r0 = call @negate_single(%a0) : (tensor<3xf32>) -> tensor<3xf32>
  %any0 = tensor.cast %r0 : tensor<3xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[-2147483647, 0, 9]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %r1 = call @negate_word(%a1) : (tensor<3xi32>) -> tensor<3xi32>
  %any1 = tensor.cast %r1 : tensor<3xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  %a2 = "tosa.const"() <{values = dense<[-128, -100, 0, 7, 127]> : tensor<5xi8>}> : () -> tensor<5xi8>
  %r2 = call @negate_byte(%a2) : (tensor<5xi8>) -> tensor<5xi8>
  %wide2 = arith.extsi %r2 : tensor<5xi8> to tensor<5xi32>
  %any2 = tensor.cast %wide2 : tensor<5xi32> to tensor<*xi32>
  call @printMemrefI32(%any2) : (tensor<*xi32>) -> ()
  return
}

// tosa.intdiv rounds towards zero.

func.func private @intdiv_word(%a: tensor<6xi32>, %b: tensor<6xi32>) -> tensor<6xi32> {
  %0 = tosa.intdiv %a, %b : (tensor<6xi32>, tensor<6xi32>) -> tensor<6xi32>
  return %0 : tensor<6xi32>
}

// CHECK: sizes = [6]
// CHECK-NEXT{LITERAL}: [3, -3, -3, 3, 0, -715827882]
func.func private @intdiv() {
  %a0 = "tosa.const"() <{values = dense<[7, -7, 7, -7, 0, -2147483648]> : tensor<6xi32>}> : () -> tensor<6xi32>
  %b0 = "tosa.const"() <{values = dense<[2, 2, -2, -2, 5, 3]> : tensor<6xi32>}> : () -> tensor<6xi32>
  %r0 = call @intdiv_word(%a0, %b0) : (tensor<6xi32>, tensor<6xi32>) -> tensor<6xi32>
  %any0 = tensor.cast %r0 : tensor<6xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// tosa.maximum: a NaN wins by default, and loses with IGNORE.

func.func private @maximum_word(%a: tensor<2x3xi32>, %b: tensor<1x3xi32>) -> tensor<2x3xi32> {
  %0 = tosa.maximum %a, %b : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}

func.func private @maximum_propagate(%a: tensor<5xf32>, %b: tensor<5xf32>) -> tensor<5xf32> {
  %0 = tosa.maximum %a, %b : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  return %0 : tensor<5xf32>
}

func.func private @maximum_ignore(%a: tensor<5xf32>, %b: tensor<5xf32>) -> tensor<5xf32> {
  %0 = tosa.maximum %a, %b {nan_mode = IGNORE} : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  return %0 : tensor<5xf32>
}

// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[1561727203, 1410629077, 1921976090],
// CHECK-NEXT{LITERAL}: [863520108, 1799471755, 1921976090]]
// CHECK: sizes = [5]
// CHECK-NEXT{LITERAL}: [3, nan, nan, nan, 0]
// CHECK: sizes = [5]
// CHECK-NEXT{LITERAL}: [3, 4, 2, nan, 0]
func.func private @maximum() {
  %a0 = "tosa.const"() <{values = dense<[[1561727203, -1691773567, -1280931589], [837699818, 1799471755, -742527017]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %b0 = "tosa.const"() <{values = dense<[[863520108, 1410629077, 1921976090]]> : tensor<1x3xi32>}> : () -> tensor<1x3xi32>
  %r0 = call @maximum_word(%a0, %b0) : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
  %any0 = tensor.cast %r0 : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[1.0, 0x7FC00000, 2.0, 0x7FC00000, 0xFF800000]> : tensor<5xf32>}> : () -> tensor<5xf32>
  %b1 = "tosa.const"() <{values = dense<[3.0, 4.0, 0x7FC00000, 0x7FC00000, 0.0]> : tensor<5xf32>}> : () -> tensor<5xf32>
  %r1 = call @maximum_propagate(%a1, %b1) : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  %any1 = tensor.cast %r1 : tensor<5xf32> to tensor<*xf32>
  call @printMemrefF32(%any1) : (tensor<*xf32>) -> ()
  %a2 = "tosa.const"() <{values = dense<[1.0, 0x7FC00000, 2.0, 0x7FC00000, 0xFF800000]> : tensor<5xf32>}> : () -> tensor<5xf32>
  %b2 = "tosa.const"() <{values = dense<[3.0, 4.0, 0x7FC00000, 0x7FC00000, 0.0]> : tensor<5xf32>}> : () -> tensor<5xf32>
  %r2 = call @maximum_ignore(%a2, %b2) : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  %any2 = tensor.cast %r2 : tensor<5xf32> to tensor<*xf32>
  call @printMemrefF32(%any2) : (tensor<*xf32>) -> ()
  return
}

// tosa.minimum: a NaN wins by default, and loses with IGNORE.

func.func private @minimum_word(%a: tensor<2x3xi32>, %b: tensor<1x3xi32>) -> tensor<2x3xi32> {
  %0 = tosa.minimum %a, %b : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}

func.func private @minimum_propagate(%a: tensor<5xf32>, %b: tensor<5xf32>) -> tensor<5xf32> {
  %0 = tosa.minimum %a, %b : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  return %0 : tensor<5xf32>
}

func.func private @minimum_ignore(%a: tensor<5xf32>, %b: tensor<5xf32>) -> tensor<5xf32> {
  %0 = tosa.minimum %a, %b {nan_mode = IGNORE} : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  return %0 : tensor<5xf32>
}

// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[-50963466, -1010117272, 1504788157],
// CHECK-NEXT{LITERAL}: [659499340, -284602595, 563476964]]
// CHECK: sizes = [5]
// CHECK-NEXT{LITERAL}: [1, nan, nan, nan, -inf]
// CHECK: sizes = [5]
// CHECK-NEXT{LITERAL}: [1, 4, 2, nan, -inf]
func.func private @minimum() {
  %a0 = "tosa.const"() <{values = dense<[[-50963466, -1010117272, 1504788157], [2045710052, 1901155007, 563476964]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %b0 = "tosa.const"() <{values = dense<[[659499340, -284602595, 1517232096]]> : tensor<1x3xi32>}> : () -> tensor<1x3xi32>
  %r0 = call @minimum_word(%a0, %b0) : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
  %any0 = tensor.cast %r0 : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[1.0, 0x7FC00000, 2.0, 0x7FC00000, 0xFF800000]> : tensor<5xf32>}> : () -> tensor<5xf32>
  %b1 = "tosa.const"() <{values = dense<[3.0, 4.0, 0x7FC00000, 0x7FC00000, 0.0]> : tensor<5xf32>}> : () -> tensor<5xf32>
  %r1 = call @minimum_propagate(%a1, %b1) : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  %any1 = tensor.cast %r1 : tensor<5xf32> to tensor<*xf32>
  call @printMemrefF32(%any1) : (tensor<*xf32>) -> ()
  %a2 = "tosa.const"() <{values = dense<[1.0, 0x7FC00000, 2.0, 0x7FC00000, 0xFF800000]> : tensor<5xf32>}> : () -> tensor<5xf32>
  %b2 = "tosa.const"() <{values = dense<[3.0, 4.0, 0x7FC00000, 0x7FC00000, 0.0]> : tensor<5xf32>}> : () -> tensor<5xf32>
  %r2 = call @minimum_ignore(%a2, %b2) : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  %any2 = tensor.cast %r2 : tensor<5xf32> to tensor<*xf32>
  call @printMemrefF32(%any2) : (tensor<*xf32>) -> ()
  return
}

// tosa.clamp: with IGNORE a NaN becomes the lower bound.

func.func private @clamp_byte(%a: tensor<6xi8>) -> tensor<6xi8> {
  %0 = tosa.clamp %a {max_val = 100 : i8, min_val = -5 : i8} : (tensor<6xi8>) -> tensor<6xi8>
  return %0 : tensor<6xi8>
}

func.func private @clamp_propagate(%a: tensor<5xf32>) -> tensor<5xf32> {
  %0 = tosa.clamp %a {max_val = 6.0 : f32, min_val = 0.0 : f32} : (tensor<5xf32>) -> tensor<5xf32>
  return %0 : tensor<5xf32>
}

func.func private @clamp_ignore(%a: tensor<3xf32>) -> tensor<3xf32> {
  %0 = tosa.clamp %a {max_val = 6.0 : f32, min_val = 1.0 : f32, nan_mode = IGNORE} : (tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK: sizes = [6]
// CHECK-NEXT{LITERAL}: [-5, -5, -5, 0, 100, 100]
// CHECK: sizes = [5]
// CHECK-NEXT{LITERAL}: [0, 0, 2.5, 6, nan]
// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [1, 2.5, 1]
func.func private @clamp() {
  %a0 = "tosa.const"() <{values = dense<[-128, -6, -5, 0, 100, 127]> : tensor<6xi8>}> : () -> tensor<6xi8>
  %r0 = call @clamp_byte(%a0) : (tensor<6xi8>) -> tensor<6xi8>
  %wide0 = arith.extsi %r0 : tensor<6xi8> to tensor<6xi32>
  %any0 = tensor.cast %wide0 : tensor<6xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[0xFF800000, -1.0, 2.5, 7.0, 0x7FC00000]> : tensor<5xf32>}> : () -> tensor<5xf32>
  %r1 = call @clamp_propagate(%a1) : (tensor<5xf32>) -> tensor<5xf32>
  %any1 = tensor.cast %r1 : tensor<5xf32> to tensor<*xf32>
  call @printMemrefF32(%any1) : (tensor<*xf32>) -> ()
  %a2 = "tosa.const"() <{values = dense<[-1.0, 2.5, 0x7FC00000]> : tensor<3xf32>}> : () -> tensor<3xf32>
  %r2 = call @clamp_ignore(%a2) : (tensor<3xf32>) -> tensor<3xf32>
  %any2 = tensor.cast %r2 : tensor<3xf32> to tensor<*xf32>
  call @printMemrefF32(%any2) : (tensor<*xf32>) -> ()
  return
}

// Float to integer rounds to even and saturates. Integers truncate, except to i1, which tests for zero.

func.func private @cast_to_byte(%a: tensor<11xf32>) -> tensor<11xi8> {
  %0 = tosa.cast %a : (tensor<11xf32>) -> tensor<11xi8>
  return %0 : tensor<11xi8>
}

func.func private @cast_to_word(%a: tensor<5xf32>) -> tensor<5xi32> {
  %0 = tosa.cast %a : (tensor<5xf32>) -> tensor<5xi32>
  return %0 : tensor<5xi32>
}

func.func private @cast_truncate(%a: tensor<4xi32>) -> tensor<4xi8> {
  %0 = tosa.cast %a : (tensor<4xi32>) -> tensor<4xi8>
  return %0 : tensor<4xi8>
}

func.func private @cast_extend(%a: tensor<2xi8>) -> tensor<2xf32> {
  %0 = tosa.cast %a : (tensor<2xi8>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

func.func private @cast_to_bool(%a: tensor<4xi32>) -> tensor<4xi1> {
  %0 = tosa.cast %a : (tensor<4xi32>) -> tensor<4xi1>
  return %0 : tensor<4xi1>
}

func.func private @cast_from_bool(%a: tensor<2xi1>) -> tensor<2xi8> {
  %0 = tosa.cast %a : (tensor<2xi1>) -> tensor<2xi8>
  return %0 : tensor<2xi8>
}

func.func private @cast_to_half(%a: tensor<4xf32>) -> tensor<4xf16> {
  %0 = tosa.cast %a : (tensor<4xf32>) -> tensor<4xf16>
  return %0 : tensor<4xf16>
}

// CHECK: sizes = [11]
// CHECK-NEXT{LITERAL}: [-128, -128, -2, -2, 0, 0, 2, 2, 126, 127, 127]
// CHECK: sizes = [5]
// CHECK-NEXT{LITERAL}: [-2147483648, -2147483648, 2147483520, 2147483647, 2147483647]
// CHECK: sizes = [4]
// CHECK-NEXT{LITERAL}: [127, -128, 127, -1]
// CHECK: sizes = [2]
// CHECK-NEXT{LITERAL}: [-128, 127]
// CHECK: sizes = [4]
// CHECK-NEXT{LITERAL}: [0, 1, 1, 1]
// CHECK: sizes = [2]
// CHECK-NEXT{LITERAL}: [0, 1]
// CHECK: sizes = [4]
// CHECK-NEXT{LITERAL}: [1, 1.00195, inf, -0.0999756]
func.func private @cast() {
  %a0 = "tosa.const"() <{values = dense<[0xFF800000, -128.5, -2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 126.5, 127.5, 1.0e+09]> : tensor<11xf32>}> : () -> tensor<11xf32>
  %r0 = call @cast_to_byte(%a0) : (tensor<11xf32>) -> tensor<11xi8>
  %wide0 = arith.extsi %r0 : tensor<11xi8> to tensor<11xi32>
  %any0 = tensor.cast %wide0 : tensor<11xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[-3.0e+09, -2.1474836e+09, 2.1474835e+09, 2.1474836e+09, 0x7F800000]> : tensor<5xf32>}> : () -> tensor<5xf32>
  %r1 = call @cast_to_word(%a1) : (tensor<5xf32>) -> tensor<5xi32>
  %any1 = tensor.cast %r1 : tensor<5xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  %a2 = "tosa.const"() <{values = dense<[127, 128, -129, 511]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %r2 = call @cast_truncate(%a2) : (tensor<4xi32>) -> tensor<4xi8>
  %wide2 = arith.extsi %r2 : tensor<4xi8> to tensor<4xi32>
  %any2 = tensor.cast %wide2 : tensor<4xi32> to tensor<*xi32>
  call @printMemrefI32(%any2) : (tensor<*xi32>) -> ()
  %a3 = "tosa.const"() <{values = dense<[-128, 127]> : tensor<2xi8>}> : () -> tensor<2xi8>
  %r3 = call @cast_extend(%a3) : (tensor<2xi8>) -> tensor<2xf32>
  %any3 = tensor.cast %r3 : tensor<2xf32> to tensor<*xf32>
  call @printMemrefF32(%any3) : (tensor<*xf32>) -> ()
  %a4 = "tosa.const"() <{values = dense<[0, 1, 256, -1]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %r4 = call @cast_to_bool(%a4) : (tensor<4xi32>) -> tensor<4xi1>
  %wide4 = arith.extui %r4 : tensor<4xi1> to tensor<4xi32>
  %any4 = tensor.cast %wide4 : tensor<4xi32> to tensor<*xi32>
  call @printMemrefI32(%any4) : (tensor<*xi32>) -> ()
  %a5 = "tosa.const"() <{values = dense<[false, true]> : tensor<2xi1>}> : () -> tensor<2xi1>
  %r5 = call @cast_from_bool(%a5) : (tensor<2xi1>) -> tensor<2xi8>
  %wide5 = arith.extsi %r5 : tensor<2xi8> to tensor<2xi32>
  %any5 = tensor.cast %wide5 : tensor<2xi32> to tensor<*xi32>
  call @printMemrefI32(%any5) : (tensor<*xi32>) -> ()
  %a6 = "tosa.const"() <{values = dense<[1.0004883, 1.0014648, 65520.0, -0.1]> : tensor<4xf32>}> : () -> tensor<4xf32>
  %r6 = call @cast_to_half(%a6) : (tensor<4xf32>) -> tensor<4xf16>
  %wide6 = arith.extf %r6 : tensor<4xf16> to tensor<4xf32>
  %any6 = tensor.cast %wide6 : tensor<4xf32> to tensor<*xf32>
  call @printMemrefF32(%any6) : (tensor<*xf32>) -> ()
  return
}

// tosa.identity.

func.func private @identity_same(%a: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = tosa.identity %a : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// CHECK: sizes = [2, 2]
// CHECK-NEXT{LITERAL}: [[0, -0.25],
// CHECK-NEXT{LITERAL}: [-0.5, 4]]
func.func private @identity() {
  %a0 = "tosa.const"() <{values = dense<[[0.0, -0.25], [-0.5, 4.0]]> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
  %r0 = call @identity_same(%a0) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %any0 = tensor.cast %r0 : tensor<2x2xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  return
}

// tosa.const of rank 2, of rank 0 and of i48.

func.func private @const_kinds(%a: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %0 = "tosa.const"() <{values = dense<[[55, 99, 63], [7, -65, -30]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %1 = tosa.add %a, %0 : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  return %1 : tensor<2x3xi32>
}

func.func private @const_scalar(%a: tensor<f32>) -> tensor<f32> {
  %0 = "tosa.const"() <{values = dense<2.0> : tensor<f32>}> : () -> tensor<f32>
  %1 = tosa.add %a, %0 : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}

func.func private @const_wide() -> tensor<3xi48> {
  %0 = "tosa.const"() <{values = dense<[-140737488355328, 140737488355327, 5]> : tensor<3xi48>}> : () -> tensor<3xi48>
  %1 = tosa.identity %0 : (tensor<3xi48>) -> tensor<3xi48>
  return %1 : tensor<3xi48>
}

// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[60, 101, 69],
// CHECK-NEXT{LITERAL}: [16, -62, -23]]
// CHECK: sizes = []
// CHECK-NEXT{LITERAL}: [3.5]
// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [-140737488355328, 140737488355327, 5]
func.func private @const() {
  %a0 = "tosa.const"() <{values = dense<[[5, 2, 6], [9, 3, 7]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %r0 = call @const_kinds(%a0) : (tensor<2x3xi32>) -> tensor<2x3xi32>
  %any0 = tensor.cast %r0 : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<1.5> : tensor<f32>}> : () -> tensor<f32>
  %r1 = call @const_scalar(%a1) : (tensor<f32>) -> tensor<f32>
  %any1 = tensor.cast %r1 : tensor<f32> to tensor<*xf32>
  call @printMemrefF32(%any1) : (tensor<*xf32>) -> ()
  %r2 = call @const_wide() : () -> tensor<3xi48>
  %wide2 = arith.extsi %r2 : tensor<3xi48> to tensor<3xi64>
  %any2 = tensor.cast %wide2 : tensor<3xi64> to tensor<*xi64>
  call @printMemrefI64(%any2) : (tensor<*xi64>) -> ()
  return
}

func.func @main() {
  call @abs() : () -> ()
  call @add() : () -> ()
  call @sub() : () -> ()
  call @mul() : () -> ()
  call @negate() : () -> ()
  call @intdiv() : () -> ()
  call @maximum() : () -> ()
  call @minimum() : () -> ()
  call @clamp() : () -> ()
  call @cast() : () -> ()
  call @identity() : () -> ()
  call @const() : () -> ()
  return
}
