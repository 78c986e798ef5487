// test: opt --passes lower-tosa,fold,generalize,canonicalize-generics,fuse-elementwise,fold-constants,pack-weights,form-kernels
// CHECK-NOT: tosa.
// CHECK: mlirc.kernel
// CHECK: mlirc.lookup
// CHECK-NOT: linalg.generic
// CHECK: return
func.func @layer(%x: tensor<1x4x6x16xi8>) -> tensor<1x4x6x16xi8> {
  %weights = arith.constant dense<"0xFD3FEB3C9250B7974A9B528B69636321A461B55EF55B7BEAFD809A9A9E925B79A6342FA0FDB8B294D97FC6103D92089B25FA5E039F52A8E8A95F64D6589C1F7844066542EC38008D331DFD3B272416317694E2FE860397B774306378B5437D8A755622D6D7A0B48CB048F279829CAA652AF899A3E1F16BDC45CC8E26863D5F3B7F3A86A244B9D026843738DEB48D03ED3034EF8590E4D26399AEC2BD13A8E003589FE1AB3EDAF8C6515D6410246FCE2892601BC222871EF56A4D5297D238F40A9FE01F4DD917B3C7CE62F0074384D5D2603193DD4C79F944961506791781419820D804B84F628FEB38E0F9E0EE503A638930D1B67080C1C95E1FCDEBDB9A4B6D"> : tensor<16x1x1x16xi8>
  %entries = arith.constant dense<"0x53521C65B37666BA715B08CD045AB09372AFD2710AD9CEF6889C82EF9F985722DD67FDE043B2925D1CC4F218DFDD2F09FBDACE22F4ADB07EDC748C37BE0E0B42C8B429F7E2E40AACCA4DA86F43BF6AC7A1056CA05B10F0DA8F0D104D8B63D06B10ADDA81A5C15ED58521C8627B27F3920545D559D9FABA88B46AC7955BE456689486919504AE7D3B70C479E74B3B3656936196AE47556DEA0961CFED3149560750113DDB6B7B9947547FB1FD09F8169B2C95D8AB079310B296E5C0295E7DD8B2CABD52DC4E508E53412FF2F6322CB18AE6279AE7AFAE6B928E07B19140B6A41A4FB6BCB6D794CFA779490C367CB50AA2C341E4D4F349F2FC3A04D3922AAD5F44"> : tensor<256xi8>
  %bias = arith.constant dense<7> : tensor<16xi32>
  %multiplier = arith.constant dense<1518500250> : tensor<1xi32>
  %shift = arith.constant dense<39> : tensor<1xi8>
  %zp = arith.constant dense<-5> : tensor<1xi8>
  %none = arith.constant dense<0> : tensor<1xi8>
  %wide_none = arith.constant dense<0> : tensor<1xi32>
  %sums = tosa.conv2d %x, %weights, %bias, %zp, %none {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
    : (tensor<1x4x6x16xi8>, tensor<16x1x1x16xi8>, tensor<16xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x4x6x16xi32>
  %bytes = tosa.rescale %sums, %multiplier, %shift, %wide_none, %zp {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = DOUBLE_ROUND, scale32 = true}
    : (tensor<1x4x6x16xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x4x6x16xi8>
  %clamped = tosa.clamp %bytes {min_val = -5 : i8, max_val = 90 : i8} : (tensor<1x4x6x16xi8>) -> tensor<1x4x6x16xi8>
  %y = tosa.table %clamped, %entries : (tensor<1x4x6x16xi8>, tensor<256xi8>) -> tensor<1x4x6x16xi8>
  return %y : tensor<1x4x6x16xi8>
}
