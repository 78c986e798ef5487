// test: run
func.func private @printMemrefF32(tensor<*xf32>)

// tosa.ceil over ordinary and extreme values.

func.func private @ceil_single(%a: tensor<7xf32>) -> tensor<7xf32> {
  %0 = tosa.ceil %a : (tensor<7xf32>) -> tensor<7xf32>
  return %0 : tensor<7xf32>
}

// CHECK: sizes = [7]
// CHECK-NEXT{LITERAL}: [-2, -1, -0, 0, 1, 2, 7]
func.func private @ceil() {
  %a0 = "tosa.const"() <{values = dense<[-2.5, -1.0, -0.25, 0.0, 0.25, 1.5, 7.0]> : tensor<7xf32>}> : () -> tensor<7xf32>
  %r0 = call @ceil_single(%a0) : (tensor<7xf32>) -> tensor<7xf32>
  %any0 = tensor.cast %r0 : tensor<7xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  return
}

// tosa.cos over ordinary and extreme values.

func.func private @cos_single(%a: tensor<6xf32>) -> tensor<6xf32> {
  %0 = tosa.cos %a : (tensor<6xf32>) -> tensor<6xf32>
  return %0 : tensor<6xf32>
}

// CHECK: sizes = [6]
// CHECK-NEXT{LITERAL}: [0.753902, 0.540302, 1, 0.877583, -0.989992, 0.408082]
func.func private @cos() {
  %a0 = "tosa.const"() <{values = dense<[-7.0, -1.0, 0.0, 0.5, 3.0, 20.0]> : tensor<6xf32>}> : () -> tensor<6xf32>
  %r0 = call @cos_single(%a0) : (tensor<6xf32>) -> tensor<6xf32>
  %any0 = tensor.cast %r0 : tensor<6xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  return
}

// tosa.erf over ordinary and extreme values.

func.func private @erf_single(%a: tensor<7xf32>) -> tensor<7xf32> {
  %0 = tosa.erf %a : (tensor<7xf32>) -> tensor<7xf32>
  return %0 : tensor<7xf32>
}

// CHECK: sizes = [7]
// CHECK-NEXT{LITERAL}: [-1, -0.999978, -0.5205, 0, 0.0112834, 0.842701, 1]
func.func private @erf() {
  %a0 = "tosa.const"() <{values = dense<[0xFF800000, -3.0, -0.5, 0.0, 0.01, 1.0, 6.0]> : tensor<7xf32>}> : () -> tensor<7xf32>
  %r0 = call @erf_single(%a0) : (tensor<7xf32>) -> tensor<7xf32>
  %any0 = tensor.cast %r0 : tensor<7xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  return
}

// tosa.exp over ordinary and extreme values.

func.func private @exp_single(%a: tensor<7xf32>) -> tensor<7xf32> {
  %0 = tosa.exp %a : (tensor<7xf32>) -> tensor<7xf32>
  return %0 : tensor<7xf32>
}

// CHECK: sizes = [7]
// CHECK-NEXT{LITERAL}: [0, 2.06115e-09, 0.367879, 1, 1.64872, 22026.5, inf]
func.func private @exp() {
  %a0 = "tosa.const"() <{values = dense<[0xFF800000, -20.0, -1.0, 0.0, 0.5, 10.0, 100.0]> : tensor<7xf32>}> : () -> tensor<7xf32>
  %r0 = call @exp_single(%a0) : (tensor<7xf32>) -> tensor<7xf32>
  %any0 = tensor.cast %r0 : tensor<7xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  return
}

// tosa.floor over ordinary and extreme values.

func.func private @floor_single(%a: tensor<7xf32>) -> tensor<7xf32> {
  %0 = tosa.floor %a : (tensor<7xf32>) -> tensor<7xf32>
  return %0 : tensor<7xf32>
}

// CHECK: sizes = [7]
// CHECK-NEXT{LITERAL}: [-3, -1, -1, 0, 0, 1, 7]
func.func private @floor() {
  %a0 = "tosa.const"() <{values = dense<[-2.5, -1.0, -0.25, 0.0, 0.25, 1.5, 7.0]> : tensor<7xf32>}> : () -> tensor<7xf32>
  %r0 = call @floor_single(%a0) : (tensor<7xf32>) -> tensor<7xf32>
  %any0 = tensor.cast %r0 : tensor<7xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  return
}

// tosa.log over ordinary and extreme values.

func.func private @log_single(%a: tensor<6xf32>) -> tensor<6xf32> {
  %0 = tosa.log %a : (tensor<6xf32>) -> tensor<6xf32>
  return %0 : tensor<6xf32>
}

// CHECK: sizes = [6]
// CHECK-NEXT{LITERAL}: [-inf, -2.07944, 0, 0.916291, 6.90776, inf]
func.func private @log() {
  %a0 = "tosa.const"() <{values = dense<[0.0, 0.125, 1.0, 2.5, 1000.0, 0x7F800000]> : tensor<6xf32>}> : () -> tensor<6xf32>
  %r0 = call @log_single(%a0) : (tensor<6xf32>) -> tensor<6xf32>
  %any0 = tensor.cast %r0 : tensor<6xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  return
}

// tosa.pow.

func.func private @pow_single(%a: tensor<6xf32>, %b: tensor<6xf32>) -> tensor<6xf32> {
  %0 = tosa.pow %a, %b : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xf32>
  return %0 : tensor<6xf32>
}

// CHECK: sizes = [6]
// CHECK-NEXT{LITERAL}: [1024, 3, 4, 0, 1, 0.0316228]
func.func private @pow() {
  %a0 = "tosa.const"() <{values = dense<[2.0, 9.0, 0.5, 0.0, 7.0, 10.0]> : tensor<6xf32>}> : () -> tensor<6xf32>
  %b0 = "tosa.const"() <{values = dense<[10.0, 0.5, -2.0, 3.0, 0.0, -1.5]> : tensor<6xf32>}> : () -> tensor<6xf32>
  %r0 = call @pow_single(%a0, %b0) : (tensor<6xf32>, tensor<6xf32>) -> tensor<6xf32>
  %any0 = tensor.cast %r0 : tensor<6xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  return
}

// tosa.reciprocal over ordinary and extreme values.

func.func private @reciprocal_single(%a: tensor<6xf32>) -> tensor<6xf32> {
  %0 = tosa.reciprocal %a : (tensor<6xf32>) -> tensor<6xf32>
  return %0 : tensor<6xf32>
}

// CHECK: sizes = [6]
// CHECK-NEXT{LITERAL}: [-0.25, -inf, inf, 3.33333, 1, 0]
func.func private @reciprocal() {
  %a0 = "tosa.const"() <{values = dense<[-4.0, -0.0, 0.0, 0.3, 1.0, 0x7F800000]> : tensor<6xf32>}> : () -> tensor<6xf32>
  %r0 = call @reciprocal_single(%a0) : (tensor<6xf32>) -> tensor<6xf32>
  %any0 = tensor.cast %r0 : tensor<6xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  return
}

// tosa.rsqrt over ordinary and extreme values.

func.func private @rsqrt_single(%a: tensor<6xf32>) -> tensor<6xf32> {
  %0 = tosa.rsqrt %a : (tensor<6xf32>) -> tensor<6xf32>
  return %0 : tensor<6xf32>
}

// CHECK: sizes = [6]
// CHECK-NEXT{LITERAL}: [inf, 2, 1, 0.707107, 0.01, 0]
func.func private @rsqrt() {
  %a0 = "tosa.const"() <{values = dense<[0.0, 0.25, 1.0, 2.0, 10000.0, 0x7F800000]> : tensor<6xf32>}> : () -> tensor<6xf32>
  %r0 = call @rsqrt_single(%a0) : (tensor<6xf32>) -> tensor<6xf32>
  %any0 = tensor.cast %r0 : tensor<6xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  return
}

// tosa.sigmoid over ordinary and extreme values.

func.func private @sigmoid_single(%a: tensor<7xf32>) -> tensor<7xf32> {
  %0 = tosa.sigmoid %a : (tensor<7xf32>) -> tensor<7xf32>
  return %0 : tensor<7xf32>
}

// CHECK: sizes = [7]
// CHECK-NEXT{LITERAL}: [0, 0, 0.0474259, 0.5, 0.622459, 0.999665, 1]
func.func private @sigmoid() {
  %a0 = "tosa.const"() <{values = dense<[0xFF800000, -100.0, -3.0, 0.0, 0.5, 8.0, 100.0]> : tensor<7xf32>}> : () -> tensor<7xf32>
  %r0 = call @sigmoid_single(%a0) : (tensor<7xf32>) -> tensor<7xf32>
  %any0 = tensor.cast %r0 : tensor<7xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  return
}

// tosa.sin over ordinary and extreme values.

func.func private @sin_single(%a: tensor<6xf32>) -> tensor<6xf32> {
  %0 = tosa.sin %a : (tensor<6xf32>) -> tensor<6xf32>
  return %0 : tensor<6xf32>
}

// CHECK: sizes = [6]
// CHECK-NEXT{LITERAL}: [-0.656987, -0.841471, 0, 0.479426, 0.14112, 0.912945]
func.func private @sin() {
  %a0 = "tosa.const"() <{values = dense<[-7.0, -1.0, 0.0, 0.5, 3.0, 20.0]> : tensor<6xf32>}> : () -> tensor<6xf32>
  %r0 = call @sin_single(%a0) : (tensor<6xf32>) -> tensor<6xf32>
  %any0 = tensor.cast %r0 : tensor<6xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  return
}

// tosa.tanh over ordinary and extreme values.

func.func private @tanh_single(%a: tensor<7xf32>) -> tensor<7xf32> {
  %0 = tosa.tanh %a : (tensor<7xf32>) -> tensor<7xf32>
  return %0 : tensor<7xf32>
}

// CHECK: sizes = [7]
// CHECK-NEXT{LITERAL}: [-1, -1, -0.462117, 0, 0.001, 0.964028, 1]
func.func private @tanh() {
  %a0 = "tosa.const"() <{values = dense<[0xFF800000, -9.0, -0.5, 0.0, 0.001, 2.0, 50.0]> : tensor<7xf32>}> : () -> tensor<7xf32>
  %r0 = call @tanh_single(%a0) : (tensor<7xf32>) -> tensor<7xf32>
  %any0 = tensor.cast %r0 : tensor<7xf32> to tensor<*xf32>
  call @printMemrefF32(%any0) : (tensor<*xf32>) -> ()
  return
}

func.func @main() {
  call @ceil() : () -> ()
  call @cos() : () -> ()
  call @erf() : () -> ()
  call @exp() : () -> ()
  call @floor() : () -> ()
  call @log() : () -> ()
  call @pow() : () -> ()
  call @reciprocal() : () -> ()
  call @rsqrt() : () -> ()
  call @sigmoid() : () -> ()
  call @sin() : () -> ()
  call @tanh() : () -> ()
  return
}
