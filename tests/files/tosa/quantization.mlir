// test: run
func.func private @printMemrefI32(tensor<*xi32>)

// Both roundings, channels, zero points, unsigned ends (whose zero point of 128 is written -128), and a 16-bit multiplier.

func.func private @rescale_single_round(%a: tensor<15xi32>) -> tensor<15xi8> {
  %0 = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = "tosa.const"() <{values = dense<32> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %3 = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = tosa.rescale %a, %0, %1, %2, %3 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<15xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<15xi8>
  return %4 : tensor<15xi8>
}

func.func private @rescale_double_round(%a: tensor<15xi32>) -> tensor<15xi8> {
  %0 = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = "tosa.const"() <{values = dense<32> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %3 = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = tosa.rescale %a, %0, %1, %2, %3 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = DOUBLE_ROUND, scale32 = true} : (tensor<15xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<15xi8>
  return %4 : tensor<15xi8>
}

func.func private @rescale_per_channel(%a: tensor<2x3xi32>) -> tensor<2x3xi8> {
  %0 = "tosa.const"() <{values = dense<[1518500250, 1073741824, 2000000000]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %1 = "tosa.const"() <{values = dense<[37, 38, 36]> : tensor<3xi8>}> : () -> tensor<3xi8>
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %3 = "tosa.const"() <{values = dense<-20> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = tosa.rescale %a, %0, %1, %2, %3 {input_unsigned = false, output_unsigned = false, per_channel = true, rounding_mode = DOUBLE_ROUND, scale32 = true} : (tensor<2x3xi32>, tensor<3xi32>, tensor<3xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<2x3xi8>
  return %4 : tensor<2x3xi8>
}

func.func private @rescale_widen(%a: tensor<3xi8>) -> tensor<3xi32> {
  %0 = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = "tosa.const"() <{values = dense<11> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = "tosa.const"() <{values = dense<-9> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %4 = tosa.rescale %a, %0, %1, %2, %3 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<3xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<3xi32>
  return %4 : tensor<3xi32>
}

func.func private @rescale_from_unsigned(%a: tensor<5xi8>) -> tensor<5xi8> {
  %0 = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = "tosa.const"() <{values = dense<30> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = "tosa.const"() <{values = dense<-128> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = tosa.rescale %a, %0, %1, %2, %3 {input_unsigned = true, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<5xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<5xi8>
  return %4 : tensor<5xi8>
}

func.func private @rescale_to_unsigned(%a: tensor<4xi8>) -> tensor<4xi8> {
  %0 = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = "tosa.const"() <{values = dense<29> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %3 = "tosa.const"() <{values = dense<-128> : tensor<1xi8>}> : () -> tensor<1xi8>
  %4 = tosa.rescale %a, %0, %1, %2, %3 {input_unsigned = false, output_unsigned = true, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<4xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<4xi8>
  return %4 : tensor<4xi8>
}

func.func private @rescale_scale16(%a: tensor<4xi48>) -> tensor<4xi16> {
  %0 = "tosa.const"() <{values = dense<23170> : tensor<1xi16>}> : () -> tensor<1xi16>
  %1 = "tosa.const"() <{values = dense<35> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = "tosa.const"() <{values = dense<0> : tensor<1xi48>}> : () -> tensor<1xi48>
  %3 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %4 = tosa.rescale %a, %0, %1, %2, %3 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = false} : (tensor<4xi48>, tensor<1xi16>, tensor<1xi8>, tensor<1xi48>, tensor<1xi16>) -> tensor<4xi16>
  return %4 : tensor<4xi16>
}

// CHECK: sizes = [15]
// CHECK-NEXT{LITERAL}: [-128, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5, 127]
// CHECK: sizes = [15]
// CHECK-NEXT{LITERAL}: [-128, 1, 1, 2, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5, 127]
// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[79, -22, -128],
// CHECK-NEXT{LITERAL}: [-96, 1, 97]]
// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [-62390272, 0, 71303168]
// CHECK: sizes = [5]
// CHECK-NEXT{LITERAL}: [-128, -127, -1, 0, 127]
// CHECK: sizes = [4]
// CHECK-NEXT{LITERAL}: [0, 126, -128, -1]
// CHECK: sizes = [4]
// CHECK-NEXT{LITERAL}: [-32768, -83, 666, 23170]
func.func private @rescale() {
  %a0 = "tosa.const"() <{values = dense<[-100000, -7, -6, -5, -3, -2, -1, 0, 1, 2, 3, 5, 6, 7, 100000]> : tensor<15xi32>}> : () -> tensor<15xi32>
  %r0 = call @rescale_single_round(%a0) : (tensor<15xi32>) -> tensor<15xi8>
  %wide0 = arith.extsi %r0 : tensor<15xi8> to tensor<15xi32>
  %any0 = tensor.cast %wide0 : tensor<15xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[-100000, -7, -6, -5, -3, -2, -1, 0, 1, 2, 3, 5, 6, 7, 100000]> : tensor<15xi32>}> : () -> tensor<15xi32>
  %r1 = call @rescale_double_round(%a1) : (tensor<15xi32>) -> tensor<15xi8>
  %wide1 = arith.extsi %r1 : tensor<15xi8> to tensor<15xi32>
  %any1 = tensor.cast %wide1 : tensor<15xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  %a2 = "tosa.const"() <{values = dense<[[8995, -452, -6770], [-6903, 5466, 4015]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %r2 = call @rescale_per_channel(%a2) : (tensor<2x3xi32>) -> tensor<2x3xi8>
  %wide2 = arith.extsi %r2 : tensor<2x3xi8> to tensor<2x3xi32>
  %any2 = tensor.cast %wide2 : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any2) : (tensor<*xi32>) -> ()
  %a3 = "tosa.const"() <{values = dense<[-128, -9, 127]> : tensor<3xi8>}> : () -> tensor<3xi8>
  %r3 = call @rescale_widen(%a3) : (tensor<3xi8>) -> tensor<3xi32>
  %any3 = tensor.cast %r3 : tensor<3xi32> to tensor<*xi32>
  call @printMemrefI32(%any3) : (tensor<*xi32>) -> ()
  %a4 = "tosa.const"() <{values = dense<[0, 1, 127, -128, -1]> : tensor<5xi8>}> : () -> tensor<5xi8>
  %r4 = call @rescale_from_unsigned(%a4) : (tensor<5xi8>) -> tensor<5xi8>
  %wide4 = arith.extsi %r4 : tensor<5xi8> to tensor<5xi32>
  %any4 = tensor.cast %wide4 : tensor<5xi32> to tensor<*xi32>
  call @printMemrefI32(%any4) : (tensor<*xi32>) -> ()
  %a5 = "tosa.const"() <{values = dense<[-128, -1, 0, 100]> : tensor<4xi8>}> : () -> tensor<4xi8>
  %r5 = call @rescale_to_unsigned(%a5) : (tensor<4xi8>) -> tensor<4xi8>
  %wide5 = arith.extsi %r5 : tensor<4xi8> to tensor<4xi32>
  %any5 = tensor.cast %wide5 : tensor<4xi32> to tensor<*xi32>
  call @printMemrefI32(%any5) : (tensor<*xi32>) -> ()
  %a6 = "tosa.const"() <{values = dense<[-68719476736, -123456789, 987654321, 34359738368]> : tensor<4xi48>}> : () -> tensor<4xi48>
  %r6 = call @rescale_scale16(%a6) : (tensor<4xi48>) -> tensor<4xi16>
  %wide6 = arith.extsi %r6 : tensor<4xi16> to tensor<4xi32>
  %any6 = tensor.cast %wide6 : tensor<4xi32> to tensor<*xi32>
  call @printMemrefI32(%any6) : (tensor<*xi32>) -> ()
  return
}

// The arithmetic of tosa.rescale alone, as upstream leaves it in its lowered code.

func.func private @apply_scale_single_round(%a: tensor<8xi32>, %b: tensor<8xi32>, %c: tensor<8xi8>) -> tensor<8xi32> {
  %0 = tosa.apply_scale %a, %b, %c {rounding_mode = SINGLE_ROUND} : (tensor<8xi32>, tensor<8xi32>, tensor<8xi8>) -> tensor<8xi32>
  return %0 : tensor<8xi32>
}

func.func private @apply_scale_double_round(%a: tensor<8xi32>, %b: tensor<8xi32>, %c: tensor<8xi8>) -> tensor<8xi32> {
  %0 = tosa.apply_scale %a, %b, %c {rounding_mode = DOUBLE_ROUND} : (tensor<8xi32>, tensor<8xi32>, tensor<8xi8>) -> tensor<8xi32>
  return %0 : tensor<8xi32>
}

// CHECK: sizes = [8]
// CHECK-NEXT{LITERAL}: [-1, 0, 0, 0, 1, 1, 4194304, -1]
// CHECK: sizes = [8]
// CHECK-NEXT{LITERAL}: [-2, -1, 0, 1, 1, 2, 4194304, -1]
func.func private @apply_scale() {
  %a0 = "tosa.const"() <{values = dense<[-6, -2, -1, 1, 2, 5, 2147483647, -2147483648]> : tensor<8xi32>}> : () -> tensor<8xi32>
  %b0 = "tosa.const"() <{values = dense<[1073741824, 1073741824, 1073741824, 1073741824, 1073741824, 1073741824, 2147483647, 2147483647]> : tensor<8xi32>}> : () -> tensor<8xi32>
  %c0 = "tosa.const"() <{values = dense<[32, 32, 32, 32, 32, 32, 40, 62]> : tensor<8xi8>}> : () -> tensor<8xi8>
  %r0 = call @apply_scale_single_round(%a0, %b0, %c0) : (tensor<8xi32>, tensor<8xi32>, tensor<8xi8>) -> tensor<8xi32>
  %any0 = tensor.cast %r0 : tensor<8xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[-6, -2, -1, 1, 2, 5, 2147483647, -2147483648]> : tensor<8xi32>}> : () -> tensor<8xi32>
  %b1 = "tosa.const"() <{values = dense<[1073741824, 1073741824, 1073741824, 1073741824, 1073741824, 1073741824, 2147483647, 2147483647]> : tensor<8xi32>}> : () -> tensor<8xi32>
  %c1 = "tosa.const"() <{values = dense<[32, 32, 32, 32, 32, 32, 40, 62]> : tensor<8xi8>}> : () -> tensor<8xi8>
  %r1 = call @apply_scale_double_round(%a1, %b1, %c1) : (tensor<8xi32>, tensor<8xi32>, tensor<8xi8>) -> tensor<8xi32>
  %any1 = tensor.cast %r1 : tensor<8xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  return
}

// i8 looks up entry x + 128. i16 interpolates among 513 entries and keeps 7 bits of fraction.

func.func private @table_byte(%a: tensor<7xi8>) -> tensor<7xi8> {
  %0 = "tosa.const"() <{values = dense<[-128, -128, -128, -128, -127, -127, -127, -127, -127, -127, -127, -127, -127, -127, -127, -127, -127, -127, -127, -127, -127, -127, -127, -127, -127, -127, -126, -126, -126, -126, -126, -126, -126, -126, -126, -126, -125, -125, -125, -125, -125, -125, -125, -124, -124, -124, -124, -124, -123, -123, -123, -123, -122, -122, -122, -122, -121, -121, -120, -120, -120, -119, -119, -118, -118, -117, -117, -116, -116, -115, -115, -114, -113, -113, -112, -111, -110, -109, -109, -108, -107, -106, -105, -104, -102, -101, -100, -99, -97, -96, -95, -93, -92, -90, -88, -87, -85, -83, -81, -79, -77, -75, -73, -71, -69, -66, -64, -62, -59, -57, -54, -51, -49, -46, -43, -40, -37, -34, -31, -28, -25, -22, -19, -16, -13, -10, -6, -3, 0, 3, 6, 10, 13, 16, 19, 22, 25, 28, 31, 34, 37, 40, 43, 46, 49, 51, 54, 57, 59, 62, 64, 66, 69, 71, 73, 75, 77, 79, 81, 83, 85, 87, 88, 90, 92, 93, 95, 96, 97, 99, 100, 101, 102, 104, 105, 106, 107, 108, 109, 109, 110, 111, 112, 113, 113, 114, 115, 115, 116, 116, 117, 117, 118, 118, 119, 119, 120, 120, 120, 121, 121, 122, 122, 122, 122, 123, 123, 123, 123, 124, 124, 124, 124, 124, 125, 125, 125, 125, 125, 125, 125, 126, 126, 126, 126, 126, 126, 126, 126, 126, 126, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127, 127]> : tensor<256xi8>}> : () -> tensor<256xi8>
  %1 = tosa.table %a, %0 : (tensor<7xi8>, tensor<256xi8>) -> tensor<7xi8>
  return %1 : tensor<7xi8>
}

func.func private @table_interpolated(%a: tensor<9xi16>) -> tensor<9xi32> {
  %0 = "tosa.const"() <{values = dense<[0, 885, 1770, 2654, 3535, 4415, 5290, 6162, 7030, 7892, 8749, 9599, 10442, 11277, 12105, 12923, 13732, 14531, 15319, 16096, 16862, 17615, 18355, 19082, 19795, 20493, 21177, 21845, 22497, 23132, 23751, 24352, 24936, 25501, 26048, 26576, 27084, 27572, 28041, 28489, 28916, 29322, 29706, 30069, 30410, 30729, 31025, 31298, 31549, 31777, 31981, 32162, 32320, 32454, 32564, 32651, 32713, 32752, 32767, 32758, 32725, 32668, 32587, 32482, 32354, 32202, 32027, 31828, 31606, 31360, 31092, 30801, 30488, 30153, 29795, 29416, 29015, 28593, 28150, 27686, 27203, 26699, 26176, 25634, 25073, 24493, 23896, 23282, 22650, 22002, 21338, 20658, 19963, 19254, 18530, 17793, 17043, 16280, 15506, 14720, 13924, 13117, 12301, 11476, 10642, 9801, 8952, 8097, 7236, 6370, 5499, 4624, 3746, 2865, 1982, 1097, 212, -674, -1559, -2443, -3325, -4205, -5081, -5954, -6823, -7686, -8544, -9396, -10241, -11078, -11908, -12728, -13540, -14341, -15132, -15912, -16680, -17436, -18180, -18910, -19626, -20328, -21015, -21687, -22342, -22982, -23605, -24210, -24798, -25368, -25919, -26451, -26964, -27458, -27931, -28384, -28816, -29227, -29616, -29984, -30331, -30655, -30956, -31235, -31491, -31724, -31934, -32121, -32284, -32424, -32540, -32632, -32700, -32745, -32765, -32762, -32735, -32684, -32608, -32510, -32387, -32241, -32071, -31877, -31661, -31421, -31158, -30873, -30565, -30235, -29882, -29508, -29112, -28695, -28257, -27799, -27320, -26821, -26303, -25765, -25208, -24633, -24041, -23430, -22803, -22158, -21498, -20822, -20130, -19424, -18704, -17970, -17223, -16464, -15692, -14909, -14115, -13311, -12497, -11674, -10842, -10002, -9156, -8302, -7442, -6577, -5707, -4833, -3956, -3075, -2193, -1308, -423, 462, 1348, 2232, 3114, 3995, 4872, 5746, 6616, 7481, 8340, 9193, 10040, 10879, 11710, 12533, 13347, 14150, 14944, 15727, 16498, 17257, 18003, 18736, 19456, 20161, 20852, 21527, 22187, 22831, 23458, 24067, 24659, 25233, 25789, 26326, 26844, 27342, 27820, 28277, 28714, 29130, 29525, 29898, 30250, 30579, 30886, 31171, 31432, 31671, 31886, 32079, 32247, 32393, 32514, 32612, 32686, 32736, 32763, 32765, 32743, 32698, 32629, 32535, 32418, 32278, 32113, 31926, 31715, 31480, 31223, 30943, 30641, 30316, 29969, 29600, 29209, 28797, 28364, 27910, 27436, 26942, 26428, 25895, 25343, 24772, 24184, 23578, 22954, 22314, 21657, 20985, 20297, 19594, 18878, 18147, 17403, 16646, 15878, 15097, 14306, 13504, 12692, 11871, 11041, 10204, 9359, 8507, 7648, 6785, 5916, 5043, 4166, 3286, 2404, 1520, 635, -251, -1136, -2021, -2904, -3785, -4663, -5538, -6408, -7274, -8135, -8990, -9838, -10679, -11512, -12337, -13153, -13959, -14755, -15541, -16314, -17076, -17826, -18562, -19285, -19994, -20688, -21368, -22031, -22678, -23309, -23923, -24519, -25098, -25658, -26199, -26722, -27224, -27707, -28170, -28612, -29033, -29433, -29811, -30168, -30502, -30815, -31105, -31372, -31616, -31837, -32035, -32209, -32360, -32487, -32591, -32671, -32727, -32759, -32767, -32751, -32711, -32647, -32560, -32448, -32313, -32155, -31973, -31767, -31538, -31287, -31012, -30715, -30395, -30054, -29690, -29304, -28897, -28469, -28021, -27551, -27062, -26553, -26024, -25477, -24910, -24326, -23724, -23105, -22468, -21815, -21147, -20463, -19764, -19050, -18323, -17582, -16828, -16062, -15285, -14496, -13696, -12887, -12068, -11240, -10405, -9561, -8711, -7854, -6991, -6124, -5252, -4376, -3496, -2615, -1731, -846, 39, 925, 1809, 2693, 3574, 4453, 5329, 6201, 7068, 7930, 8786, 9636, 10479, 11314, 12141, 12959, 13768, 14566, 15354, 16131, 16896, 17648, 18388, 19114, 19826, 20524, 21207, 21874, 22525, 23160, 23778, 24379, 24961, 25526, 26072, 26599, 27106, 27594, 28061, 28508, 28934, 29339, 29723, 30085, 30425, 30742, 31037, 31310]> : tensor<513xi16>}> : () -> tensor<513xi16>
  %1 = tosa.table %a, %0 : (tensor<9xi16>, tensor<513xi16>) -> tensor<9xi32>
  return %1 : tensor<9xi32>
}

// CHECK: sizes = [7]
// CHECK-NEXT{LITERAL}: [-128, -128, -3, 0, 3, 87, 127]
// CHECK: sizes = [9]
// CHECK-NEXT{LITERAL}: [0, 885, 2397475, 2489648, 2490368, 2535488, 2579903, 2580608, 4007407]
func.func private @table() {
  %a0 = "tosa.const"() <{values = dense<[-128, -127, -1, 0, 1, 33, 127]> : tensor<7xi8>}> : () -> tensor<7xi8>
  %r0 = call @table_byte(%a0) : (tensor<7xi8>) -> tensor<7xi8>
  %wide0 = arith.extsi %r0 : tensor<7xi8> to tensor<7xi32>
  %any0 = tensor.cast %wide0 : tensor<7xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[-32768, -32767, -129, -1, 0, 64, 127, 128, 32767]> : tensor<9xi16>}> : () -> tensor<9xi16>
  %r1 = call @table_interpolated(%a1) : (tensor<9xi16>) -> tensor<9xi32>
  %any1 = tensor.cast %r1 : tensor<9xi32> to tensor<*xi32>
  call @printMemrefI32(%any1) : (tensor<*xi32>) -> ()
  return
}

func.func @main() {
  call @rescale() : () -> ()
  call @apply_scale() : () -> ()
  call @table() : () -> ()
  return
}
