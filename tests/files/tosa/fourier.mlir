// test: run
func.func private @printMemrefF32(tensor<*xf32>)

// tosa.fft2d; the inverse does not divide by the size.

func.func private @fft2d_forward(%a: tensor<1x2x4xf32>, %b: tensor<1x2x4xf32>) -> (tensor<1x2x4xf32>, tensor<1x2x4xf32>) {
  %0:2 = tosa.fft2d %a, %b {inverse = false} : (tensor<1x2x4xf32>, tensor<1x2x4xf32>) -> (tensor<1x2x4xf32>, tensor<1x2x4xf32>)
  return %0#0, %0#1 : tensor<1x2x4xf32>, tensor<1x2x4xf32>
}

func.func private @fft2d_inverse(%a: tensor<1x2x4xf32>, %b: tensor<1x2x4xf32>) -> (tensor<1x2x4xf32>, tensor<1x2x4xf32>) {
  %0:2 = tosa.fft2d %a, %b {inverse = true} : (tensor<1x2x4xf32>, tensor<1x2x4xf32>) -> (tensor<1x2x4xf32>, tensor<1x2x4xf32>)
  return %0#0, %0#1 : tensor<1x2x4xf32>, tensor<1x2x4xf32>
}

// CHECK: sizes = [1, 2, 4]
// CHECK-NEXT: 2.75, -14.75, 0.75, 1.25]
// CHECK-NEXT: -3.75, -9.25, -1.75, -1.25]
// CHECK: sizes = [1, 2, 4]
// CHECK-NEXT: -1.5, -5, 3.5, 20]
// CHECK-NEXT: 4, -6.5, 1, -1.5]
// CHECK: sizes = [1, 2, 4]
// CHECK-NEXT: 1, -2.5, 4.5, 11]
// CHECK-NEXT: -18.5, 4, 4, 4.5]
// CHECK: sizes = [1, 2, 4]
// CHECK-NEXT: 1.75, 8.25, -9.75, -0.25]
// CHECK-NEXT: 2.25, -1.25, 9.75, 3.25]
func.func private @fft2d() {
  %a0 = "tosa.const"() <{values = dense<[[[-3.25, 3.75, 2.75, -3.75], [0.75, 3.0, 1.5, -2.0]]]> : tensor<1x2x4xf32>}> : () -> tensor<1x2x4xf32>
  %b0 = "tosa.const"() <{values = dense<[[[1.75, -3.25, 0.0, 2.75], [2.5, -2.0, -3.25, 0.0]]]> : tensor<1x2x4xf32>}> : () -> tensor<1x2x4xf32>
  %r0:2 = call @fft2d_forward(%a0, %b0) : (tensor<1x2x4xf32>, tensor<1x2x4xf32>) -> (tensor<1x2x4xf32>, tensor<1x2x4xf32>)
  %any0_0 = tensor.cast %r0#0 : tensor<1x2x4xf32> to tensor<*xf32>
  call @printMemrefF32(%any0_0) : (tensor<*xf32>) -> ()
  %any0_1 = tensor.cast %r0#1 : tensor<1x2x4xf32> to tensor<*xf32>
  call @printMemrefF32(%any0_1) : (tensor<*xf32>) -> ()
  %a1 = "tosa.const"() <{values = dense<[[[1.0, -2.75, -3.25, -3.75], [2.5, 4.0, 2.5, 0.75]]]> : tensor<1x2x4xf32>}> : () -> tensor<1x2x4xf32>
  %b1 = "tosa.const"() <{values = dense<[[[1.75, 2.25, -0.75, -1.25], [-1.75, 4.0, -3.25, 0.75]]]> : tensor<1x2x4xf32>}> : () -> tensor<1x2x4xf32>
  %r1:2 = call @fft2d_inverse(%a1, %b1) : (tensor<1x2x4xf32>, tensor<1x2x4xf32>) -> (tensor<1x2x4xf32>, tensor<1x2x4xf32>)
  %any1_0 = tensor.cast %r1#0 : tensor<1x2x4xf32> to tensor<*xf32>
  call @printMemrefF32(%any1_0) : (tensor<*xf32>) -> ()
  %any1_1 = tensor.cast %r1#1 : tensor<1x2x4xf32> to tensor<*xf32>
  call @printMemrefF32(%any1_1) : (tensor<*xf32>) -> ()
  return
}

// tosa.rfft2d gives W / 2 + 1 columns.

func.func private @rfft2d_forward(%a: tensor<1x4x4xf32>) -> (tensor<1x4x3xf32>, tensor<1x4x3xf32>) {
  %0:2 = tosa.rfft2d %a : (tensor<1x4x4xf32>) -> (tensor<1x4x3xf32>, tensor<1x4x3xf32>)
  return %0#0, %0#1 : tensor<1x4x3xf32>, tensor<1x4x3xf32>
}

// CHECK: sizes = [1, 4, 3]
// CHECK-NEXT: -15.25, -10.75, 2.75]
// CHECK-NEXT: -5.75, 6.25, 4.25]
// CHECK-NEXT: -0.25, -5.75, 9.75]
// CHECK-NEXT: -5.75, -0.75, 4.25]
// CHECK: sizes = [1, 4, 3]
// CHECK-NEXT: {{(-?0|[-.0-9]+e-(0[6-9]|1.))}}, 6.5, {{(-?0|[-.0-9]+e-(0[6-9]|1.))}}]
// CHECK-NEXT: -10.5, -1.5, 3.5]
// CHECK-NEXT: {{(-?0|[-.0-9]+e-(0[6-9]|1.))}}, -0.5, {{(-?0|[-.0-9]+e-(0[6-9]|1.))}}]
// CHECK-NEXT: 10.5, 1.5, -3.5]
func.func private @rfft2d() {
  %a0 = "tosa.const"() <{values = dense<[[[-1.75, -3.75, 1.0, -2.25], [-0.75, -0.5, -0.25, 3.0], [-2.75, -1.25, 2.75, 0.25], [-3.25, -2.25, -1.25, -2.25]]]> : tensor<1x4x4xf32>}> : () -> tensor<1x4x4xf32>
  %r0:2 = call @rfft2d_forward(%a0) : (tensor<1x4x4xf32>) -> (tensor<1x4x3xf32>, tensor<1x4x3xf32>)
  %any0_0 = tensor.cast %r0#0 : tensor<1x4x3xf32> to tensor<*xf32>
  call @printMemrefF32(%any0_0) : (tensor<*xf32>) -> ()
  %any0_1 = tensor.cast %r0#1 : tensor<1x4x3xf32> to tensor<*xf32>
  call @printMemrefF32(%any0_1) : (tensor<*xf32>) -> ()
  return
}

func.func @main() {
  call @fft2d() : () -> ()
  call @rfft2d() : () -> ()
  return
}
