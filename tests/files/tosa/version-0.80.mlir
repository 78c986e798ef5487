// test: run
// Zero points, scales and shapes are attributes, ranks may differ, and elements may have quantized types.
!q = !quant.uniform<i8:f32, 0.5:-3>
!u = !quant.uniform<u8:f32, 0.5:128>
func.func private @printMemrefI32(tensor<*xi32>)
func.func private @printMemrefF32(tensor<*xf32>)

func.func private @show(%t: tensor<?xi32>) {
  %any = tensor.cast %t : tensor<?xi32> to tensor<*xi32>
  call @printMemrefI32(%any) : (tensor<*xi32>) -> ()
  return
}

func.func @main() {
  %x = "tosa.const"() <{value = dense<[[1, -3, 7], [0, 2, -5]]> : tensor<2x3xi8>}> : () -> tensor<2x3x!q>
  %w = "tosa.const"() {value = dense<[[1, 2, 3], [-1, 0, 4]]> : tensor<2x3xi8>} : () -> tensor<2x3xi8>
  %b = "tosa.const"() {value = dense<[10, -20]> : tensor<2xi32>} : () -> tensor<2xi32>
  %dense = tosa.fully_connected %x, %w, %b {quantization_info = #tosa.conv_quant<input_zp = -3, weight_zp = 0>}
    : (tensor<2x3x!q>, tensor<2x3xi8>, tensor<2xi32>) -> tensor<2x2xi32>
  %flat = tosa.reshape %dense {new_shape = array<i64: -1>} : (tensor<2x2xi32>) -> tensor<?xi32>
  // CHECK: [44, 16, 17, -31]
  call @show(%flat) : (tensor<?xi32>) -> ()

  %bytes = tosa.rescale %flat {double_round = true, input_zp = 0 : i32, output_zp = 128 : i32, per_channel = false,
    multiplier = array<i32: 1073741824>, shift = array<i8: 31>, scale32 = true} : (tensor<?xi32>) -> tensor<4x!u>
  %capped = tosa.clamp %bytes {min_int = 0 : i64, max_int = 140 : i64, min_fp = 0.0 : f32, max_fp = 0.0 : f32}
    : (tensor<4x!u>) -> tensor<4x!u>
  %wide = tosa.cast %capped : (tensor<4x!u>) -> tensor<?xi32>
  // CHECK: [140, 136, 137, 113]
  call @show(%wide) : (tensor<?xi32>) -> ()

  %padding = "tosa.const"() {value = dense<[[0, 0], [1, 0]]> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %padded = tosa.pad %x, %padding {quantization_info = #tosa.pad_quant<input_zp = -3>}
    : (tensor<2x3x!q>, tensor<2x2xi32>) -> tensor<2x4x!q>
  %perms = "tosa.const"() {value = dense<[1, 0]> : tensor<2xi32>} : () -> tensor<2xi32>
  %turned = tosa.transpose %padded, %perms : (tensor<2x4x!q>, tensor<2xi32>) -> tensor<*x!q>
  %top = tosa.slice %turned {start = array<i64: 0, 0>, size = array<i64: 2, 2>} : (tensor<*x!q>) -> tensor<2x2x!q>
  %squares = tosa.mul %top, %top {shift = 0 : i8} : (tensor<2x2x!q>, tensor<2x2x!q>) -> tensor<2x2xi32>
  %sums = tosa.add %squares, %b : (tensor<2x2xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  %twice = tosa.tile %sums {multiples = array<i64: 1, 2>} : (tensor<2x2xi32>) -> tensor<2x4xi32>
  %products = "tosa.reduce_prod"(%twice) {axis = 0 : i64} : (tensor<2x4xi32>) -> tensor<1x4xi32>
  %row = tosa.reshape %products {new_shape = array<i64: 4>} : (tensor<1x4xi32>) -> tensor<?xi32>
  // CHECK: [209, 220, 209, 220]
  call @show(%row) : (tensor<?xi32>) -> ()

  %image = "tosa.const"() {value = dense<[[[[1.0], [3.0]]]]> : tensor<1x1x2x1xf32>} : () -> tensor<1x1x2x1xf32>
  %large = tosa.resize %image {mode = "BILINEAR", scale = array<i64: 1, 1, 2, 1>, offset = array<i64: 0, 0>, border = array<i64: 0, 0>}
    : (tensor<1x1x2x1xf32>) -> tensor<1x1x3x1xf32>
  %means = tosa.avg_pool2d %large {acc_type = f32, kernel = array<i64: 1, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 1>}
    : (tensor<1x1x3x1xf32>) -> tensor<1x1x3x1xf32>
  %negated = tosa.negate %means : (tensor<1x1x3x1xf32>) -> tensor<1x1x3x1xf32>
  %floats = tosa.reshape %negated {new_shape = array<i64: 3>} : (tensor<1x1x3x1xf32>) -> tensor<*xf32>
  // CHECK: [-1.5, -2.5, -3]
  call @printMemrefF32(%floats) : (tensor<*xf32>) -> ()
  return
}
