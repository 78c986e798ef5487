// test: run
// One function for each named op. The expected values are those of upstream MLIR 22.

func.func private @show_f32(%values: tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %all = vector.transfer_read %values[%c0], %zero : tensor<4xf32>, vector<4xf32>
  vector.print %all : vector<4xf32>
  return
}

func.func private @show_i32(%values: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %all = vector.transfer_read %values[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %all : vector<4xi32>
  return
}

func.func @copy() {
  %v0 = arith.constant dense<[[-4, 3], [-1, 6]]> : tensor<2x2xi8>
  %v1 = arith.constant dense<[[-0.75, 4.5], [1.5, -1.5]]> : tensor<2x2xf32>
  %r = linalg.copy
      ins(%v0 : tensor<2x2xi8>) outs(%v1 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @fill() {
  %v0 = arith.constant 1.0 : f32
  %v1 = arith.constant dense<[[-0.75, 4.5], [1.5, -1.5]]> : tensor<2x2xf32>
  %r = linalg.fill
      ins(%v0 : f32) outs(%v1 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @fill_rng_2d() {
  %v0 = arith.constant 1.0 : f64
  %v1 = arith.constant 2.0 : f64
  %v2 = arith.constant 3 : i32
  %v3 = arith.constant dense<[[3.75, 0.75], [-2.25, 3.0]]> : tensor<2x2xf32>
  %r = linalg.fill_rng_2d
      ins(%v0, %v1, %v2 : f64, f64, i32) outs(%v3 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @elementwise() {
  %v0 = arith.constant dense<[[-3.0, 2.25], [-0.75, 4.5]]> : tensor<2x2xf32>
  %v1 = arith.constant dense<[[-0.75, 4.5], [1.5, -1.5]]> : tensor<2x2xf32>
  %v2 = arith.constant dense<[[1.5, -1.5], [3.75, 0.75]]> : tensor<2x2xf32>
  %r = linalg.elementwise kind=#linalg.elementwise_kind<sub>
      ins(%v0, %v1 : tensor<2x2xf32>, tensor<2x2xf32>) outs(%v2 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @apply_exp() {
  %v0 = arith.constant dense<[[-3.0, 2.25], [-0.75, 4.5]]> : tensor<2x2xf32>
  %v1 = arith.constant dense<[[-0.75, 4.5], [1.5, -1.5]]> : tensor<2x2xf32>
  %r = linalg.exp
      ins(%v0 : tensor<2x2xf32>) outs(%v1 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @apply_log() {
  %v0 = arith.constant dense<[[3.75, 3.0], [1.5, 5.25]]> : tensor<2x2xf32>
  %v1 = arith.constant dense<[[1.5, 5.25], [2.25, 2.25]]> : tensor<2x2xf32>
  %r = linalg.log
      ins(%v0 : tensor<2x2xf32>) outs(%v1 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @apply_abs() {
  %v0 = arith.constant dense<[[-3.0, 2.25], [-0.75, 4.5]]> : tensor<2x2xf32>
  %v1 = arith.constant dense<[[-0.75, 4.5], [1.5, -1.5]]> : tensor<2x2xf32>
  %r = linalg.abs
      ins(%v0 : tensor<2x2xf32>) outs(%v1 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @apply_ceil() {
  %v0 = arith.constant dense<[[-3.0, 2.25], [-0.75, 4.5]]> : tensor<2x2xf32>
  %v1 = arith.constant dense<[[-0.75, 4.5], [1.5, -1.5]]> : tensor<2x2xf32>
  %r = linalg.ceil
      ins(%v0 : tensor<2x2xf32>) outs(%v1 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @apply_floor() {
  %v0 = arith.constant dense<[[-3.0, 2.25], [-0.75, 4.5]]> : tensor<2x2xf32>
  %v1 = arith.constant dense<[[-0.75, 4.5], [1.5, -1.5]]> : tensor<2x2xf32>
  %r = linalg.floor
      ins(%v0 : tensor<2x2xf32>) outs(%v1 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @negf() {
  %v0 = arith.constant dense<[[-3.0, 2.25], [-0.75, 4.5]]> : tensor<2x2xf32>
  %v1 = arith.constant dense<[[-0.75, 4.5], [1.5, -1.5]]> : tensor<2x2xf32>
  %r = linalg.negf
      ins(%v0 : tensor<2x2xf32>) outs(%v1 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @reciprocal() {
  %v0 = arith.constant dense<[[3.75, 3.0], [1.5, 5.25]]> : tensor<2x2xf32>
  %v1 = arith.constant dense<[[1.5, 5.25], [2.25, 2.25]]> : tensor<2x2xf32>
  %r = linalg.reciprocal
      ins(%v0 : tensor<2x2xf32>) outs(%v1 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @apply_round() {
  %v0 = arith.constant dense<[[-3.0, 2.25], [-0.75, 4.5]]> : tensor<2x2xf32>
  %v1 = arith.constant dense<[[-0.75, 4.5], [1.5, -1.5]]> : tensor<2x2xf32>
  %r = linalg.round
      ins(%v0 : tensor<2x2xf32>) outs(%v1 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @apply_sqrt() {
  %v0 = arith.constant dense<[[3.75, 3.0], [1.5, 5.25]]> : tensor<2x2xf32>
  %v1 = arith.constant dense<[[1.5, 5.25], [2.25, 2.25]]> : tensor<2x2xf32>
  %r = linalg.sqrt
      ins(%v0 : tensor<2x2xf32>) outs(%v1 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @rsqrt() {
  %v0 = arith.constant dense<[[3.75, 3.0], [1.5, 5.25]]> : tensor<2x2xf32>
  %v1 = arith.constant dense<[[1.5, 5.25], [2.25, 2.25]]> : tensor<2x2xf32>
  %r = linalg.rsqrt
      ins(%v0 : tensor<2x2xf32>) outs(%v1 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @square() {
  %v0 = arith.constant dense<[[-3.0, 2.25], [-0.75, 4.5]]> : tensor<2x2xf32>
  %v1 = arith.constant dense<[[-0.75, 4.5], [1.5, -1.5]]> : tensor<2x2xf32>
  %r = linalg.square
      ins(%v0 : tensor<2x2xf32>) outs(%v1 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @apply_tanh() {
  %v0 = arith.constant dense<[[-3.0, 2.25], [-0.75, 4.5]]> : tensor<2x2xf32>
  %v1 = arith.constant dense<[[-0.75, 4.5], [1.5, -1.5]]> : tensor<2x2xf32>
  %r = linalg.tanh
      ins(%v0 : tensor<2x2xf32>) outs(%v1 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @apply_erf() {
  %v0 = arith.constant dense<[[-3.0, 2.25], [-0.75, 4.5]]> : tensor<2x2xf32>
  %v1 = arith.constant dense<[[-0.75, 4.5], [1.5, -1.5]]> : tensor<2x2xf32>
  %r = linalg.erf
      ins(%v0 : tensor<2x2xf32>) outs(%v1 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @add() {
  %v0 = arith.constant dense<[[-3.0, 2.25], [-0.75, 4.5]]> : tensor<2x2xf32>
  %v1 = arith.constant dense<[[-0.75, 4.5], [1.5, -1.5]]> : tensor<2x2xf32>
  %v2 = arith.constant dense<[[1.5, -1.5], [3.75, 0.75]]> : tensor<2x2xf32>
  %r = linalg.add
      ins(%v0, %v1 : tensor<2x2xf32>, tensor<2x2xf32>) outs(%v2 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @sub() {
  %v0 = arith.constant dense<[[-3.0, 2.25], [-0.75, 4.5]]> : tensor<2x2xf32>
  %v1 = arith.constant dense<[[-0.75, 4.5], [1.5, -1.5]]> : tensor<2x2xf32>
  %v2 = arith.constant dense<[[1.5, -1.5], [3.75, 0.75]]> : tensor<2x2xf32>
  %r = linalg.sub
      ins(%v0, %v1 : tensor<2x2xf32>, tensor<2x2xf32>) outs(%v2 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @mul() {
  %v0 = arith.constant dense<[[-3.0, 2.25], [-0.75, 4.5]]> : tensor<2x2xf32>
  %v1 = arith.constant dense<[[-0.75, 4.5], [1.5, -1.5]]> : tensor<2x2xf32>
  %v2 = arith.constant dense<[[1.5, -1.5], [3.75, 0.75]]> : tensor<2x2xf32>
  %r = linalg.mul
      ins(%v0, %v1 : tensor<2x2xf32>, tensor<2x2xf32>) outs(%v2 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @apply_div() {
  %v0 = arith.constant dense<[[3.75, 3.0], [1.5, 5.25]]> : tensor<2x2xf32>
  %v1 = arith.constant dense<[[1.5, 5.25], [2.25, 2.25]]> : tensor<2x2xf32>
  %v2 = arith.constant dense<[[2.25, 2.25], [4.5, 1.5]]> : tensor<2x2xf32>
  %r = linalg.div
      ins(%v0, %v1 : tensor<2x2xf32>, tensor<2x2xf32>) outs(%v2 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @div_unsigned() {
  %v0 = arith.constant dense<[[5, 4], [2, 7]]> : tensor<2x2xi32>
  %v1 = arith.constant dense<[[2, 7], [3, 3]]> : tensor<2x2xi32>
  %v2 = arith.constant dense<[[3, 3], [6, 2]]> : tensor<2x2xi32>
  %r = linalg.div_unsigned
      ins(%v0, %v1 : tensor<2x2xi32>, tensor<2x2xi32>) outs(%v2 : tensor<2x2xi32>) -> tensor<2x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  func.call @show_i32(%flat) : (tensor<4xi32>) -> ()
  return
}

func.func @max() {
  %v0 = arith.constant dense<[[-3.0, 2.25], [-0.75, 4.5]]> : tensor<2x2xf32>
  %v1 = arith.constant dense<[[-0.75, 4.5], [1.5, -1.5]]> : tensor<2x2xf32>
  %v2 = arith.constant dense<[[1.5, -1.5], [3.75, 0.75]]> : tensor<2x2xf32>
  %r = linalg.max
      ins(%v0, %v1 : tensor<2x2xf32>, tensor<2x2xf32>) outs(%v2 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @min() {
  %v0 = arith.constant dense<[[-3.0, 2.25], [-0.75, 4.5]]> : tensor<2x2xf32>
  %v1 = arith.constant dense<[[-0.75, 4.5], [1.5, -1.5]]> : tensor<2x2xf32>
  %v2 = arith.constant dense<[[1.5, -1.5], [3.75, 0.75]]> : tensor<2x2xf32>
  %r = linalg.min
      ins(%v0, %v1 : tensor<2x2xf32>, tensor<2x2xf32>) outs(%v2 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @apply_powf() {
  %v0 = arith.constant dense<[[3.75, 3.0], [1.5, 5.25]]> : tensor<2x2xf32>
  %v1 = arith.constant dense<[[1.5, 5.25], [2.25, 2.25]]> : tensor<2x2xf32>
  %v2 = arith.constant dense<[[2.25, 2.25], [4.5, 1.5]]> : tensor<2x2xf32>
  %r = linalg.powf
      ins(%v0, %v1 : tensor<2x2xf32>, tensor<2x2xf32>) outs(%v2 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @apply_select() {
  %v0 = arith.constant dense<[[false, true], [true, false]]> : tensor<2x2xi1>
  %v1 = arith.constant dense<[[-0.75, 4.5], [1.5, -1.5]]> : tensor<2x2xf32>
  %v2 = arith.constant dense<[[1.5, -1.5], [3.75, 0.75]]> : tensor<2x2xf32>
  %v3 = arith.constant dense<[[3.75, 0.75], [-2.25, 3.0]]> : tensor<2x2xf32>
  %r = linalg.select
      ins(%v0, %v1, %v2 : tensor<2x2xi1>, tensor<2x2xf32>, tensor<2x2xf32>) outs(%v3 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  func.call @show_f32(%flat) : (tensor<4xf32>) -> ()
  return
}

func.func @main() {
  call @copy() : () -> ()
  call @fill() : () -> ()
  call @fill_rng_2d() : () -> ()
  call @elementwise() : () -> ()
  call @apply_exp() : () -> ()
  call @apply_log() : () -> ()
  call @apply_abs() : () -> ()
  call @apply_ceil() : () -> ()
  call @apply_floor() : () -> ()
  call @negf() : () -> ()
  call @reciprocal() : () -> ()
  call @apply_round() : () -> ()
  call @apply_sqrt() : () -> ()
  call @rsqrt() : () -> ()
  call @square() : () -> ()
  call @apply_tanh() : () -> ()
  call @apply_erf() : () -> ()
  call @add() : () -> ()
  call @sub() : () -> ()
  call @mul() : () -> ()
  call @apply_div() : () -> ()
  call @div_unsigned() : () -> ()
  call @max() : () -> ()
  call @min() : () -> ()
  call @apply_powf() : () -> ()
  call @apply_select() : () -> ()
  return
}

// output: ( -4, 3, -1, 6 )
// output: ( 1, 1, 1, 1 )
// output: ( 1.60846, 1.86539, 1.36875, 1.62568 )
// output: ( -2.25, -2.25, -2.25, 6 )
// output: ( 0.0497871, 9.48774, 0.472367, 90.0171 )
// output: ( 1.32176, 1.09861, 0.405465, 1.65823 )
// output: ( 3, 2.25, 0.75, 4.5 )
// output: ( -3, 3, -0, 5 )
// output: ( -3, 2, -1, 4 )
// output: ( 3, -2.25, 0.75, -4.5 )
// output: ( 0.266667, 0.333333, 0.666667, 0.190476 )
// output: ( -3, 2, -1, 5 )
// output: ( 1.93649, 1.73205, 1.22474, 2.29129 )
// output: ( 0.516398, 0.57735, 0.816497, 0.436436 )
// output: ( 9, 5.0625, 0.5625, 20.25 )
// output: ( -0.995055, 0.978026, -0.635149, 0.999753 )
// output: ( -0.999978, 0.998537, -0.711156, 1 )
// output: ( -3.75, 6.75, 0.75, 3 )
// output: ( -2.25, -2.25, -2.25, 6 )
// output: ( 2.25, 10.125, -1.125, -6.75 )
// output: ( 2.5, 0.571429, 0.666667, 2.33333 )
// output: ( 2, 0, 0, 2 )
// output: ( -0.75, 4.5, 1.5, 4.5 )
// output: ( -3, 2.25, -0.75, -1.5 )
// output: ( 7.26184, 319.806, 2.49003, 41.7214 )
// output: ( 1.5, 4.5, 1.5, 0.75 )
