// test: run
func.func private @printMemrefF32(tensor<*xf32>)
func.func private @printMemrefI32(tensor<*xi32>)

// With `round`, the last bit shifted out is added back; a shift of 0 adds nothing.

func.func private @arithmetic_right_shift_floored(%a: tensor<9xi32>, %b: tensor<9xi32>) -> tensor<9xi32> {
  %0 = tosa.arithmetic_right_shift %a, %b {round = false} : (tensor<9xi32>, tensor<9xi32>) -> tensor<9xi32>
  return %0 : tensor<9xi32>
}

func.func private @arithmetic_right_shift_rounded(%a: tensor<9xi32>, %b: tensor<9xi32>) -> tensor<9xi32> {
  %0 = tosa.arithmetic_right_shift %a, %b {round = true} : (tensor<9xi32>, tensor<9xi32>) -> tensor<9xi32>
  return %0 : tensor<9xi32>
}

func.func private @arithmetic_right_shift_byte(%a: tensor<4xi8>, %b: tensor<1xi8>) -> tensor<4xi8> {
  %0 = tosa.arithmetic_right_shift %a, %b {round = true} : (tensor<4xi8>, tensor<1xi8>) -> tensor<4xi8>
  return %0 : tensor<4xi8>
}

// CHECK: sizes = [9]
// CHECK-NEXT{LITERAL}: [-2, -2, -2, 1, 1, 1, 7, 0, -1]
// CHECK: sizes = [9]
// CHECK-NEXT{LITERAL}: [-2, -1, -1, 1, 2, 2, 7, 1, -1]
// CHECK: sizes = [4]
// CHECK-NEXT{LITERAL}: [-64, -1, 2, 64]
func.func private @arithmetic_right_shift() {
  %a0 = "tosa.const"() <{values = dense<[-7, -6, -5, 5, 6, 7, 7, 2147483647, -2147483648]> : tensor<9xi32>}> : () -> tensor<9xi32>
  %b0 = "tosa.const"() <{values = dense<[2, 2, 2, 2, 2, 2, 0, 31, 31]> : tensor<9xi32>}> : () -> tensor<9xi32>
  %r0 = call @arithmetic_right_shift_floored(%a0, %b0) : (tensor<9xi32>, tensor<9xi32>) -> tensor<9xi32>
  %any0 = tensor.cast %r0 : tensor<9xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[-7, -6, -5, 5, 6, 7, 7, 2147483647, -2147483648]> : tensor<9xi32>}> : () -> tensor<9xi32>
  %b1 = "tosa.const"() <{values = dense<[2, 2, 2, 2, 2, 2, 0, 31, 31]> : tensor<9xi32>}> : () -> tensor<9xi32>
  %r1 = call @arithmetic_right_shift_rounded(%a1, %b1) : (tensor<9xi32>, tensor<9xi32>) -> tensor<9xi32>
  %any1 = tensor.cast %r1 : tensor<9xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  %a2 = "tosa.const"() <{values = dense<[-128, -3, 3, 127]> : tensor<4xi8>}> : () -> tensor<4xi8>
  %b2 = "tosa.const"() <{values = dense<1> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r2 = call @arithmetic_right_shift_byte(%a2, %b2) : (tensor<4xi8>, tensor<1xi8>) -> tensor<4xi8>
  %wide2 = arith.extsi %r2 : tensor<4xi8> to tensor<4xi32>
  %any2 = tensor.cast %wide2 : tensor<4xi32> to tensor<*xi32>
  call @printMemrefI32(%any2) : (tensor<*xi32>) -> ()
  return
}

// tosa.bitwise_and, with a broadcast.

func.func private @bitwise_and_byte(%a: tensor<2x4xi8>, %b: tensor<1x4xi8>) -> tensor<2x4xi8> {
  %0 = tosa.bitwise_and %a, %b : (tensor<2x4xi8>, tensor<1x4xi8>) -> tensor<2x4xi8>
  return %0 : tensor<2x4xi8>
}

func.func private @bitwise_and_word(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %0 = tosa.bitwise_and %a, %b : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// CHECK: sizes = [2, 4]
// CHECK-NEXT{LITERAL}: [[20, 13, -111, 40],
// CHECK-NEXT{LITERAL}: [20, 12, 8, 100]]
// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [115232, 543434928, 103354417]
func.func private @bitwise_and() {
  %a0 = "tosa.const"() <{values = dense<[[28, 127, -111, -72], [-107, -116, 72, -26]]> : tensor<2x4xi8>}> : () -> tensor<2x4xi8>
  %b0 = "tosa.const"() <{values = dense<[[22, 13, -65, 108]]> : tensor<1x4xi8>}> : () -> tensor<1x4xi8>
  %r0 = call @bitwise_and_byte(%a0, %b0) : (tensor<2x4xi8>, tensor<1x4xi8>) -> tensor<2x4xi8>
  %wide0 = arith.extsi %r0 : tensor<2x4xi8> to tensor<2x4xi32>
  %any0 = tensor.cast %wide0 : tensor<2x4xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[-1051081760, 695626420, 666851453]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %b1 = "tosa.const"() <{values = dense<[480626209, -487838477, 506048561]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %r1 = call @bitwise_and_word(%a1, %b1) : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  %any1 = tensor.cast %r1 : tensor<3xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  return
}

// tosa.bitwise_not.

func.func private @bitwise_not_byte(%a: tensor<5xi8>) -> tensor<5xi8> {
  %0 = tosa.bitwise_not %a : (tensor<5xi8>) -> tensor<5xi8>
  return %0 : tensor<5xi8>
}

func.func private @bitwise_not_word(%a: tensor<3xi32>) -> tensor<3xi32> {
  %0 = tosa.bitwise_not %a : (tensor<3xi32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// CHECK: sizes = [5]
// CHECK-NEXT{LITERAL}: [127, 0, -1, -6, -128]
// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [2147483647, -1, -78]
func.func private @bitwise_not() {
  %a0 = "tosa.const"() <{values = dense<[-128, -1, 0, 5, 127]> : tensor<5xi8>}> : () -> tensor<5xi8>
  %r0 = call @bitwise_not_byte(%a0) : (tensor<5xi8>) -> tensor<5xi8>
  %wide0 = arith.extsi %r0 : tensor<5xi8> to tensor<5xi32>
  %any0 = tensor.cast %wide0 : tensor<5xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[-2147483648, 0, 77]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %r1 = call @bitwise_not_word(%a1) : (tensor<3xi32>) -> tensor<3xi32>
  %any1 = tensor.cast %r1 : tensor<3xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  return
}

// tosa.bitwise_or, with a broadcast.

func.func private @bitwise_or_byte(%a: tensor<2x4xi8>, %b: tensor<1x4xi8>) -> tensor<2x4xi8> {
  %0 = tosa.bitwise_or %a, %b : (tensor<2x4xi8>, tensor<1x4xi8>) -> tensor<2x4xi8>
  return %0 : tensor<2x4xi8>
}

func.func private @bitwise_or_word(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %0 = tosa.bitwise_or %a, %b : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// CHECK: sizes = [2, 4]
// CHECK-NEXT{LITERAL}: [[85, -2, 125, -34],
// CHECK-NEXT{LITERAL}: [127, -26, -3, 127]]
// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [1324317163, 1946143663, 2130572717]
func.func private @bitwise_or() {
  %a0 = "tosa.const"() <{values = dense<[[5, 58, 93, -128], [63, 2, -111, 39]]> : tensor<2x4xi8>}> : () -> tensor<2x4xi8>
  %b0 = "tosa.const"() <{values = dense<[[85, -26, 124, 94]]> : tensor<1x4xi8>}> : () -> tensor<1x4xi8>
  %r0 = call @bitwise_or_byte(%a0, %b0) : (tensor<2x4xi8>, tensor<1x4xi8>) -> tensor<2x4xi8>
  %wide0 = arith.extsi %r0 : tensor<2x4xi8> to tensor<2x4xi32>
  %any0 = tensor.cast %wide0 : tensor<2x4xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[1113995747, 1929347849, 452580749]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %b1 = "tosa.const"() <{values = dense<[1288265994, 296831919, 1719510181]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %r1 = call @bitwise_or_word(%a1, %b1) : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  %any1 = tensor.cast %r1 : tensor<3xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  return
}

// tosa.bitwise_xor, with a broadcast.

func.func private @bitwise_xor_byte(%a: tensor<2x4xi8>, %b: tensor<1x4xi8>) -> tensor<2x4xi8> {
  %0 = tosa.bitwise_xor %a, %b : (tensor<2x4xi8>, tensor<1x4xi8>) -> tensor<2x4xi8>
  return %0 : tensor<2x4xi8>
}

func.func private @bitwise_xor_word(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %0 = tosa.bitwise_xor %a, %b : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// CHECK: sizes = [2, 4]
// CHECK-NEXT{LITERAL}: [[-80, -58, 1, -85],
// CHECK-NEXT{LITERAL}: [-108, 47, -20, -111]]
// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [-670763555, 257126044, 1315927480]
func.func private @bitwise_xor() {
  %a0 = "tosa.const"() <{values = dense<[[-21, 71, 60, -4], [-49, -82, -47, -58]]> : tensor<2x4xi8>}> : () -> tensor<2x4xi8>
  %b0 = "tosa.const"() <{values = dense<[[91, -127, 61, 87]]> : tensor<1x4xi8>}> : () -> tensor<1x4xi8>
  %r0 = call @bitwise_xor_byte(%a0, %b0) : (tensor<2x4xi8>, tensor<1x4xi8>) -> tensor<2x4xi8>
  %wide0 = arith.extsi %r0 : tensor<2x4xi8> to tensor<2x4xi32>
  %any0 = tensor.cast %wide0 : tensor<2x4xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[-427113448, 1812807148, -1403013907]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %b1 = "tosa.const"() <{values = dense<[1049506245, 1667126128, -500121259]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %r1 = call @bitwise_xor_word(%a1, %b1) : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  %any1 = tensor.cast %r1 : tensor<3xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  return
}

// tosa.clz; 0 gives 32.

func.func private @clz_word(%a: tensor<6xi32>) -> tensor<6xi32> {
  %0 = tosa.clz %a : (tensor<6xi32>) -> tensor<6xi32>
  return %0 : tensor<6xi32>
}

// CHECK: sizes = [6]
// CHECK-NEXT{LITERAL}: [32, 31, 24, 15, 1, 0]
func.func private @clz() {
  %a0 = "tosa.const"() <{values = dense<[0, 1, 255, 65536, 2147483647, -1]> : tensor<6xi32>}> : () -> tensor<6xi32>
  %r0 = call @clz_word(%a0) : (tensor<6xi32>) -> tensor<6xi32>
  %any0 = tensor.cast %r0 : tensor<6xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// The truth table of tosa.logical_and, by broadcasting.

func.func private @logical_and_table(%a: tensor<2x1xi1>, %b: tensor<1x2xi1>) -> tensor<2x2xi1> {
  %0 = tosa.logical_and %a, %b : (tensor<2x1xi1>, tensor<1x2xi1>) -> tensor<2x2xi1>
  return %0 : tensor<2x2xi1>
}

// CHECK: sizes = [2, 2]
// CHECK-NEXT{LITERAL}: [[0, 0],
// CHECK-NEXT{LITERAL}: [0, 1]]
func.func private @logical_and() {
  %a0 = "tosa.const"() <{values = dense<[[false], [true]]> : tensor<2x1xi1>}> : () -> tensor<2x1xi1>
  %b0 = "tosa.const"() <{values = dense<[[false, true]]> : tensor<1x2xi1>}> : () -> tensor<1x2xi1>
  %r0 = call @logical_and_table(%a0, %b0) : (tensor<2x1xi1>, tensor<1x2xi1>) -> tensor<2x2xi1>
  %wide0 = arith.extui %r0 : tensor<2x2xi1> to tensor<2x2xi32>
  %any0 = tensor.cast %wide0 : tensor<2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// tosa.logical_left_shift works on the bits of the element type, without a sign.

func.func private @logical_left_shift_byte(%a: tensor<5xi8>, %b: tensor<5xi8>) -> tensor<5xi8> {
  %0 = tosa.logical_left_shift %a, %b : (tensor<5xi8>, tensor<5xi8>) -> tensor<5xi8>
  return %0 : tensor<5xi8>
}

func.func private @logical_left_shift_word(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %0 = tosa.logical_left_shift %a, %b : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// CHECK: sizes = [5]
// CHECK-NEXT{LITERAL}: [0, -1, -128, 52, -128]
// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [0, -16, 59768832]
func.func private @logical_left_shift() {
  %a0 = "tosa.const"() <{values = dense<[-128, -1, -1, 77, 77]> : tensor<5xi8>}> : () -> tensor<5xi8>
  %b0 = "tosa.const"() <{values = dense<[1, 0, 7, 2, 7]> : tensor<5xi8>}> : () -> tensor<5xi8>
  %r0 = call @logical_left_shift_byte(%a0, %b0) : (tensor<5xi8>, tensor<5xi8>) -> tensor<5xi8>
  %wide0 = arith.extsi %r0 : tensor<5xi8> to tensor<5xi32>
  %any0 = tensor.cast %wide0 : tensor<5xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[-2147483648, -1, 12345]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %b1 = "tosa.const"() <{values = dense<[31, 4, 20]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %r1 = call @logical_left_shift_word(%a1, %b1) : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  %any1 = tensor.cast %r1 : tensor<3xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  return
}

// tosa.logical_not.

func.func private @logical_not_table(%a: tensor<3xi1>) -> tensor<3xi1> {
  %0 = tosa.logical_not %a : (tensor<3xi1>) -> tensor<3xi1>
  return %0 : tensor<3xi1>
}

// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [1, 0, 0]
func.func private @logical_not() {
  %a0 = "tosa.const"() <{values = dense<[false, true, true]> : tensor<3xi1>}> : () -> tensor<3xi1>
  %r0 = call @logical_not_table(%a0) : (tensor<3xi1>) -> tensor<3xi1>
  %wide0 = arith.extui %r0 : tensor<3xi1> to tensor<3xi32>
  %any0 = tensor.cast %wide0 : tensor<3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// The truth table of tosa.logical_or, by broadcasting.

func.func private @logical_or_table(%a: tensor<2x1xi1>, %b: tensor<1x2xi1>) -> tensor<2x2xi1> {
  %0 = tosa.logical_or %a, %b : (tensor<2x1xi1>, tensor<1x2xi1>) -> tensor<2x2xi1>
  return %0 : tensor<2x2xi1>
}

// CHECK: sizes = [2, 2]
// CHECK-NEXT{LITERAL}: [[0, 1],
// CHECK-NEXT{LITERAL}: [1, 1]]
func.func private @logical_or() {
  %a0 = "tosa.const"() <{values = dense<[[false], [true]]> : tensor<2x1xi1>}> : () -> tensor<2x1xi1>
  %b0 = "tosa.const"() <{values = dense<[[false, true]]> : tensor<1x2xi1>}> : () -> tensor<1x2xi1>
  %r0 = call @logical_or_table(%a0, %b0) : (tensor<2x1xi1>, tensor<1x2xi1>) -> tensor<2x2xi1>
  %wide0 = arith.extui %r0 : tensor<2x2xi1> to tensor<2x2xi32>
  %any0 = tensor.cast %wide0 : tensor<2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// tosa.logical_right_shift works on the bits of the element type, without a sign.

func.func private @logical_right_shift_byte(%a: tensor<5xi8>, %b: tensor<5xi8>) -> tensor<5xi8> {
  %0 = tosa.logical_right_shift %a, %b : (tensor<5xi8>, tensor<5xi8>) -> tensor<5xi8>
  return %0 : tensor<5xi8>
}

func.func private @logical_right_shift_word(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %0 = tosa.logical_right_shift %a, %b : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// CHECK: sizes = [5]
// CHECK-NEXT{LITERAL}: [64, -1, 1, 19, 0]
// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [1, 268435455, 0]
func.func private @logical_right_shift() {
  %a0 = "tosa.const"() <{values = dense<[-128, -1, -1, 77, 77]> : tensor<5xi8>}> : () -> tensor<5xi8>
  %b0 = "tosa.const"() <{values = dense<[1, 0, 7, 2, 7]> : tensor<5xi8>}> : () -> tensor<5xi8>
  %r0 = call @logical_right_shift_byte(%a0, %b0) : (tensor<5xi8>, tensor<5xi8>) -> tensor<5xi8>
  %wide0 = arith.extsi %r0 : tensor<5xi8> to tensor<5xi32>
  %any0 = tensor.cast %wide0 : tensor<5xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[-2147483648, -1, 12345]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %b1 = "tosa.const"() <{values = dense<[31, 4, 20]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %r1 = call @logical_right_shift_word(%a1, %b1) : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  %any1 = tensor.cast %r1 : tensor<3xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  return
}

// The truth table of tosa.logical_xor, by broadcasting.

func.func private @logical_xor_table(%a: tensor<2x1xi1>, %b: tensor<1x2xi1>) -> tensor<2x2xi1> {
  %0 = tosa.logical_xor %a, %b : (tensor<2x1xi1>, tensor<1x2xi1>) -> tensor<2x2xi1>
  return %0 : tensor<2x2xi1>
}

// CHECK: sizes = [2, 2]
// CHECK-NEXT{LITERAL}: [[0, 1],
// CHECK-NEXT{LITERAL}: [1, 0]]
func.func private @logical_xor() {
  %a0 = "tosa.const"() <{values = dense<[[false], [true]]> : tensor<2x1xi1>}> : () -> tensor<2x1xi1>
  %b0 = "tosa.const"() <{values = dense<[[false, true]]> : tensor<1x2xi1>}> : () -> tensor<1x2xi1>
  %r0 = call @logical_xor_table(%a0, %b0) : (tensor<2x1xi1>, tensor<1x2xi1>) -> tensor<2x2xi1>
  %wide0 = arith.extui %r0 : tensor<2x2xi1> to tensor<2x2xi32>
  %any0 = tensor.cast %wide0 : tensor<2x2xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// tosa.equal is signed, and false for a NaN.

func.func private @equal_single(%a: tensor<6xf32>, %b: tensor<6xf32>) -> tensor<6xi1> {
  %0 = tosa.equal %a, %b : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xi1>
  return %0 : tensor<6xi1>
}

func.func private @equal_word(%a: tensor<4xi32>, %b: tensor<1xi32>) -> tensor<4xi1> {
  %0 = tosa.equal %a, %b : (tensor<4xi32>, tensor<1xi32>) -> tensor<4xi1>
  return %0 : tensor<4xi1>
}

// CHECK: sizes = [6]
// CHECK-NEXT{LITERAL}: [0, 1, 0, 0, 1, 1]
// CHECK: sizes = [4]
// CHECK-NEXT{LITERAL}: [0, 1, 0, 0]
func.func private @equal() {
  %a0 = "tosa.const"() <{values = dense<[1.0, 2.0, 3.0, 0x7FC00000, 0.0, 0x7F800000]> : tensor<6xf32>}> : () -> tensor<6xf32>
  %b0 = "tosa.const"() <{values = dense<[2.0, 2.0, 2.0, 0x7FC00000, -0.0, 0x7F800000]> : tensor<6xf32>}> : () -> tensor<6xf32>
  %r0 = call @equal_single(%a0, %b0) : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xi1>
  %wide0 = arith.extui %r0 : tensor<6xi1> to tensor<6xi32>
  %any0 = tensor.cast %wide0 : tensor<6xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[-2147483648, -1, 0, 2147483647]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %b1 = "tosa.const"() <{values = dense<-1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %r1 = call @equal_word(%a1, %b1) : (tensor<4xi32>, tensor<1xi32>) -> tensor<4xi1>
  %wide1 = arith.extui %r1 : tensor<4xi1> to tensor<4xi32>
  %any1 = tensor.cast %wide1 : tensor<4xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  return
}

// tosa.greater is signed, and false for a NaN.

func.func private @greater_single(%a: tensor<6xf32>, %b: tensor<6xf32>) -> tensor<6xi1> {
  %0 = tosa.greater %a, %b : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xi1>
  return %0 : tensor<6xi1>
}

func.func private @greater_word(%a: tensor<4xi32>, %b: tensor<1xi32>) -> tensor<4xi1> {
  %0 = tosa.greater %a, %b : (tensor<4xi32>, tensor<1xi32>) -> tensor<4xi1>
  return %0 : tensor<4xi1>
}

// CHECK: sizes = [6]
// CHECK-NEXT{LITERAL}: [0, 0, 1, 0, 0, 0]
// CHECK: sizes = [4]
// CHECK-NEXT{LITERAL}: [0, 0, 1, 1]
func.func private @greater() {
  %a0 = "tosa.const"() <{values = dense<[1.0, 2.0, 3.0, 0x7FC00000, 0.0, 0x7F800000]> : tensor<6xf32>}> : () -> tensor<6xf32>
  %b0 = "tosa.const"() <{values = dense<[2.0, 2.0, 2.0, 0x7FC00000, -0.0, 0x7F800000]> : tensor<6xf32>}> : () -> tensor<6xf32>
  %r0 = call @greater_single(%a0, %b0) : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xi1>
  %wide0 = arith.extui %r0 : tensor<6xi1> to tensor<6xi32>
  %any0 = tensor.cast %wide0 : tensor<6xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[-2147483648, -1, 0, 2147483647]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %b1 = "tosa.const"() <{values = dense<-1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %r1 = call @greater_word(%a1, %b1) : (tensor<4xi32>, tensor<1xi32>) -> tensor<4xi1>
  %wide1 = arith.extui %r1 : tensor<4xi1> to tensor<4xi32>
  %any1 = tensor.cast %wide1 : tensor<4xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  return
}

// tosa.greater_equal is signed, and false for a NaN.

func.func private @greater_equal_single(%a: tensor<6xf32>, %b: tensor<6xf32>) -> tensor<6xi1> {
  %0 = tosa.greater_equal %a, %b : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xi1>
  return %0 : tensor<6xi1>
}

func.func private @greater_equal_word(%a: tensor<4xi32>, %b: tensor<1xi32>) -> tensor<4xi1> {
  %0 = tosa.greater_equal %a, %b : (tensor<4xi32>, tensor<1xi32>) -> tensor<4xi1>
  return %0 : tensor<4xi1>
}

// CHECK: sizes = [6]
// CHECK-NEXT{LITERAL}: [0, 1, 1, 0, 1, 1]
// CHECK: sizes = [4]
// CHECK-NEXT{LITERAL}: [0, 1, 1, 1]
func.func private @greater_equal() {
  %a0 = "tosa.const"() <{values = dense<[1.0, 2.0, 3.0, 0x7FC00000, 0.0, 0x7F800000]> : tensor<6xf32>}> : () -> tensor<6xf32>
  %b0 = "tosa.const"() <{values = dense<[2.0, 2.0, 2.0, 0x7FC00000, -0.0, 0x7F800000]> : tensor<6xf32>}> : () -> tensor<6xf32>
  %r0 = call @greater_equal_single(%a0, %b0) : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xi1>
  %wide0 = arith.extui %r0 : tensor<6xi1> to tensor<6xi32>
  %any0 = tensor.cast %wide0 : tensor<6xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[-2147483648, -1, 0, 2147483647]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %b1 = "tosa.const"() <{values = dense<-1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %r1 = call @greater_equal_word(%a1, %b1) : (tensor<4xi32>, tensor<1xi32>) -> tensor<4xi1>
  %wide1 = arith.extui %r1 : tensor<4xi1> to tensor<4xi32>
  %any1 = tensor.cast %wide1 : tensor<4xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  return
}

// All three operands of tosa.select broadcast.

func.func private @select_single(%a: tensor<2x3xi1>, %b: tensor<1x3xf32>, %c: tensor<2x1xf32>) -> tensor<2x3xf32> {
  %0 = tosa.select %a, %b, %c : (tensor<2x3xi1>, tensor<1x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

func.func private @select_byte(%a: tensor<3xi1>, %b: tensor<3xi8>, %c: tensor<1xi8>) -> tensor<3xi8> {
  %0 = tosa.select %a, %b, %c : (tensor<3xi1>, tensor<3xi8>, tensor<1xi8>) -> tensor<3xi8>
  return %0 : tensor<3xi8>
}

// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[2.75, 0.25, -3],
// CHECK-NEXT{LITERAL}: [2.75, 0.25, -3]]
// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [52, 27, 98]
func.func private @select() {
  %a0 = "tosa.const"() <{values = dense<[[true, true, true], [true, true, true]]> : tensor<2x3xi1>}> : () -> tensor<2x3xi1>
  %b0 = "tosa.const"() <{values = dense<[[2.75, 0.25, -3.0]]> : tensor<1x3xf32>}> : () -> tensor<1x3xf32>
  %c0 = "tosa.const"() <{values = dense<[[-3.25], [-3.75]]> : tensor<2x1xf32>}> : () -> tensor<2x1xf32>
  %r0 = call @select_single(%a0, %b0, %c0) : (tensor<2x3xi1>, tensor<1x3xf32>, tensor<2x1xf32>) -> tensor<2x3xf32>
  %any0 = tensor.cast %r0 : tensor<2x3xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[true, false, true]> : tensor<3xi1>}> : () -> tensor<3xi1>
  %b1 = "tosa.const"() <{values = dense<[52, 127, 98]> : tensor<3xi8>}> : () -> tensor<3xi8>
  %c1 = "tosa.const"() <{values = dense<27> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r1 = call @select_byte(%a1, %b1, %c1) : (tensor<3xi1>, tensor<3xi8>, tensor<1xi8>) -> tensor<3xi8>
  %wide1 = arith.extsi %r1 : tensor<3xi8> to tensor<3xi32>
  %any1 = tensor.cast %wide1 : tensor<3xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  return
}

func.func @main() {
  call @arithmetic_right_shift() : () -> ()
  call @bitwise_and() : () -> ()
  call @bitwise_not() : () -> ()
  call @bitwise_or() : () -> ()
  call @bitwise_xor() : () -> ()
  call @clz() : () -> ()
  call @logical_and() : () -> ()
  call @logical_left_shift() : () -> ()
  call @logical_not() : () -> ()
  call @logical_or() : () -> ()
  call @logical_right_shift() : () -> ()
  call @logical_xor() : () -> ()
  call @equal() : () -> ()
  call @greater() : () -> ()
  call @greater_equal() : () -> ()
  call @select() : () -> ()
  return
}
