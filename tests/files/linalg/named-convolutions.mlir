// test: run
// One function for each named op. The expected values are those of upstream MLIR 22.

// Prints a hash that depends on every element and its place.
func.func private @digest(%values: tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %base = arith.constant 31 : i32
  %count = tensor.dim %values, %c0 : tensor<?xi32>
  %hash = scf.for %i = %c0 to %count step %c1 iter_args(%sum = %base) -> i32 {
    %value = tensor.extract %values[%i] : tensor<?xi32>
    %shifted = arith.muli %sum, %base : i32
    %next = arith.addi %shifted, %value : i32
    scf.yield %next : i32
  }
  vector.print %hash : i32
  return
}

func.func @conv_1d() {
  %v0 = arith.constant dense<[-4, 3, -1, 6]> : tensor<4xi8>
  %v1 = arith.constant dense<[-1, 6]> : tensor<2xi8>
  %v2 = arith.constant dense<1> : tensor<3xi32>
  %r = linalg.conv_1d
      ins(%v0, %v1 : tensor<4xi8>, tensor<2xi8>) outs(%v2 : tensor<3xi32>) -> tensor<3xi32>
  %any = tensor.cast %r : tensor<3xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @conv_2d() {
  %v0 = arith.constant dense<[[-4, 3, -1, 6], [2, -2, 5, 1], [-3, 4, 0, -4]]> : tensor<3x4xi8>
  %v1 = arith.constant dense<[[-1, 6], [2, -2]]> : tensor<2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x3xi32>
  %r = linalg.conv_2d
      ins(%v0, %v1 : tensor<3x4xi8>, tensor<2x2xi8>) outs(%v2 : tensor<2x3xi32>) -> tensor<2x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x3xi32> into tensor<6xi32>
  %any = tensor.cast %flat : tensor<6xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @conv_3d() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF"> : tensor<3x3x4xi8>
  %v1 = arith.constant dense<[[[-1, 6], [2, -2]], [[5, 1], [-3, 4]]]> : tensor<2x2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x3xi32>
  %r = linalg.conv_3d
      ins(%v0, %v1 : tensor<3x3x4xi8>, tensor<2x2x2xi8>) outs(%v2 : tensor<2x2x3xi32>) -> tensor<2x2x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2]] : tensor<2x2x3xi32> into tensor<12xi32>
  %any = tensor.cast %flat : tensor<12xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @conv_1d_nwc_wcf() {
  %v0 = arith.constant dense<[[[-4, 3], [-1, 6], [2, -2], [5, 1], [-3, 4], [0, -4]], [[3, -1], [6, 2], [-2, 5], [1, -3], [4, 0], [-4, 3]]]> : tensor<2x6x2xi8>
  %v1 = arith.constant dense<[[[-1, 6, 2], [-2, 5, 1]], [[-3, 4, 0], [-4, 3, -1]]]> : tensor<2x2x3xi8>
  %v2 = arith.constant dense<1> : tensor<2x3x3xi32>
  %r = linalg.conv_1d_nwc_wcf {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[1]> : tensor<1xi64>}
      ins(%v0, %v1 : tensor<2x6x2xi8>, tensor<2x2x3xi8>) outs(%v2 : tensor<2x3x3xi32>) -> tensor<2x3x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2]] : tensor<2x3x3xi32> into tensor<18xi32>
  %any = tensor.cast %flat : tensor<18xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @conv_1d_ncw_fcw() {
  %v0 = arith.constant dense<[[[-4, 3, -1, 6, 2, -2], [5, 1, -3, 4, 0, -4]], [[3, -1, 6, 2, -2, 5], [1, -3, 4, 0, -4, 3]]]> : tensor<2x2x6xi8>
  %v1 = arith.constant dense<[[[-1, 6], [2, -2]], [[5, 1], [-3, 4]], [[0, -4], [3, -1]]]> : tensor<3x2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x3x3xi32>
  %r = linalg.conv_1d_ncw_fcw {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[1]> : tensor<1xi64>}
      ins(%v0, %v1 : tensor<2x2x6xi8>, tensor<3x2x2xi8>) outs(%v2 : tensor<2x3x3xi32>) -> tensor<2x3x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2]] : tensor<2x3x3xi32> into tensor<18xi32>
  %any = tensor.cast %flat : tensor<18xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @conv_2d_nhwc_hwcf() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF"> : tensor<2x4x5x2xi8>
  %v1 = arith.constant dense<[[[[-1, 6, 2], [-2, 5, 1]], [[-3, 4, 0], [-4, 3, -1]]], [[[6, 2, -2], [5, 1, -3]], [[4, 0, -4], [3, -1, 6]]]]> : tensor<2x2x2x3xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x3x3xi32>
  %r = linalg.conv_2d_nhwc_hwcf {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%v0, %v1 : tensor<2x4x5x2xi8>, tensor<2x2x2x3xi8>) outs(%v2 : tensor<2x2x3x3xi32>) -> tensor<2x2x3x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3]] : tensor<2x2x3x3xi32> into tensor<36xi32>
  %any = tensor.cast %flat : tensor<36xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @conv_2d_nhwc_hwcf_q() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF"> : tensor<2x4x5x2xi8>
  %v1 = arith.constant dense<[[[[-1, 6, 2], [-2, 5, 1]], [[-3, 4, 0], [-4, 3, -1]]], [[[6, 2, -2], [5, 1, -3]], [[4, 0, -4], [3, -1, 6]]]]> : tensor<2x2x2x3xi8>
  %v2 = arith.constant 3 : i32
  %v3 = arith.constant 4 : i32
  %v4 = arith.constant dense<1> : tensor<2x2x3x3xi32>
  %r = linalg.conv_2d_nhwc_hwcf_q {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%v0, %v1, %v2, %v3 : tensor<2x4x5x2xi8>, tensor<2x2x2x3xi8>, i32, i32) outs(%v4 : tensor<2x2x3x3xi32>) -> tensor<2x2x3x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3]] : tensor<2x2x3x3xi32> into tensor<36xi32>
  %any = tensor.cast %flat : tensor<36xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @conv_2d_nhwc_fhwc() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF"> : tensor<2x4x5x2xi8>
  %v1 = arith.constant dense<[[[[-1, 6], [2, -2]], [[5, 1], [-3, 4]]], [[[0, -4], [3, -1]], [[6, 2], [-2, 5]]], [[[1, -3], [4, 0]], [[-4, 3], [-1, 6]]]]> : tensor<3x2x2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x3x3xi32>
  %r = linalg.conv_2d_nhwc_fhwc {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%v0, %v1 : tensor<2x4x5x2xi8>, tensor<3x2x2x2xi8>) outs(%v2 : tensor<2x2x3x3xi32>) -> tensor<2x2x3x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3]] : tensor<2x2x3x3xi32> into tensor<36xi32>
  %any = tensor.cast %flat : tensor<36xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @conv_2d_nhwc_fhwc_q() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF"> : tensor<2x4x5x2xi8>
  %v1 = arith.constant dense<[[[[-1, 6], [2, -2]], [[5, 1], [-3, 4]]], [[[0, -4], [3, -1]], [[6, 2], [-2, 5]]], [[[1, -3], [4, 0]], [[-4, 3], [-1, 6]]]]> : tensor<3x2x2x2xi8>
  %v2 = arith.constant 3 : i32
  %v3 = arith.constant 4 : i32
  %v4 = arith.constant dense<1> : tensor<2x2x3x3xi32>
  %r = linalg.conv_2d_nhwc_fhwc_q {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%v0, %v1, %v2, %v3 : tensor<2x4x5x2xi8>, tensor<3x2x2x2xi8>, i32, i32) outs(%v4 : tensor<2x2x3x3xi32>) -> tensor<2x2x3x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3]] : tensor<2x2x3x3xi32> into tensor<36xi32>
  %any = tensor.cast %flat : tensor<36xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @conv_2d_nchw_fchw() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF"> : tensor<2x2x4x5xi8>
  %v1 = arith.constant dense<[[[[-1, 6], [2, -2]], [[5, 1], [-3, 4]]], [[[0, -4], [3, -1]], [[6, 2], [-2, 5]]], [[[1, -3], [4, 0]], [[-4, 3], [-1, 6]]]]> : tensor<3x2x2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x3x2x3xi32>
  %r = linalg.conv_2d_nchw_fchw {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%v0, %v1 : tensor<2x2x4x5xi8>, tensor<3x2x2x2xi8>) outs(%v2 : tensor<2x3x2x3xi32>) -> tensor<2x3x2x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3]] : tensor<2x3x2x3xi32> into tensor<36xi32>
  %any = tensor.cast %flat : tensor<36xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @conv_2d_nchw_fchw_q() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF"> : tensor<2x2x4x5xi8>
  %v1 = arith.constant dense<[[[[-1, 6], [2, -2]], [[5, 1], [-3, 4]]], [[[0, -4], [3, -1]], [[6, 2], [-2, 5]]], [[[1, -3], [4, 0]], [[-4, 3], [-1, 6]]]]> : tensor<3x2x2x2xi8>
  %v2 = arith.constant 3 : i32
  %v3 = arith.constant 4 : i32
  %v4 = arith.constant dense<1> : tensor<2x3x2x3xi32>
  %r = linalg.conv_2d_nchw_fchw_q {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%v0, %v1, %v2, %v3 : tensor<2x2x4x5xi8>, tensor<3x2x2x2xi8>, i32, i32) outs(%v4 : tensor<2x3x2x3xi32>) -> tensor<2x3x2x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3]] : tensor<2x3x2x3xi32> into tensor<36xi32>
  %any = tensor.cast %flat : tensor<36xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @conv_2d_ngchw_fgchw() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE"> : tensor<2x2x2x4x5xi8>
  %v1 = arith.constant dense<"0xFF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE"> : tensor<3x2x2x2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x3x2x3xi32>
  %r = linalg.conv_2d_ngchw_fgchw {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%v0, %v1 : tensor<2x2x2x4x5xi8>, tensor<3x2x2x2x2xi8>) outs(%v2 : tensor<2x2x3x2x3xi32>) -> tensor<2x2x3x2x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3, 4]] : tensor<2x2x3x2x3xi32> into tensor<72xi32>
  %any = tensor.cast %flat : tensor<72xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @conv_2d_ngchw_gfchw() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE"> : tensor<2x2x2x4x5xi8>
  %v1 = arith.constant dense<"0xFF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE"> : tensor<2x3x2x2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x3x2x3xi32>
  %r = linalg.conv_2d_ngchw_gfchw {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%v0, %v1 : tensor<2x2x2x4x5xi8>, tensor<2x3x2x2x2xi8>) outs(%v2 : tensor<2x2x3x2x3xi32>) -> tensor<2x2x3x2x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3, 4]] : tensor<2x2x3x2x3xi32> into tensor<72xi32>
  %any = tensor.cast %flat : tensor<72xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @conv_2d_ngchw_gfchw_q() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE"> : tensor<2x2x2x4x5xi8>
  %v1 = arith.constant dense<"0xFF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE"> : tensor<2x3x2x2x2xi8>
  %v2 = arith.constant 3 : i32
  %v3 = arith.constant 4 : i32
  %v4 = arith.constant dense<1> : tensor<2x2x3x2x3xi32>
  %r = linalg.conv_2d_ngchw_gfchw_q {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%v0, %v1, %v2, %v3 : tensor<2x2x2x4x5xi8>, tensor<2x3x2x2x2xi8>, i32, i32) outs(%v4 : tensor<2x2x3x2x3xi32>) -> tensor<2x2x3x2x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3, 4]] : tensor<2x2x3x2x3xi32> into tensor<72xi32>
  %any = tensor.cast %flat : tensor<72xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @conv_2d_nhwgc_gfhwc() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE"> : tensor<2x4x5x2x2xi8>
  %v1 = arith.constant dense<"0xFF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE"> : tensor<2x3x2x2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x3x2x3xi32>
  %r = linalg.conv_2d_nhwgc_gfhwc {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%v0, %v1 : tensor<2x4x5x2x2xi8>, tensor<2x3x2x2x2xi8>) outs(%v2 : tensor<2x2x3x2x3xi32>) -> tensor<2x2x3x2x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3, 4]] : tensor<2x2x3x2x3xi32> into tensor<72xi32>
  %any = tensor.cast %flat : tensor<72xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @conv_2d_nhwgc_gfhwc_q() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE"> : tensor<2x4x5x2x2xi8>
  %v1 = arith.constant dense<"0xFF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE"> : tensor<2x3x2x2x2xi8>
  %v2 = arith.constant 3 : i32
  %v3 = arith.constant 4 : i32
  %v4 = arith.constant dense<1> : tensor<2x2x3x2x3xi32>
  %r = linalg.conv_2d_nhwgc_gfhwc_q {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%v0, %v1, %v2, %v3 : tensor<2x4x5x2x2xi8>, tensor<2x3x2x2x2xi8>, i32, i32) outs(%v4 : tensor<2x2x3x2x3xi32>) -> tensor<2x2x3x2x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3, 4]] : tensor<2x2x3x2x3xi32> into tensor<72xi32>
  %any = tensor.cast %flat : tensor<72xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @conv_3d_ndhwc_dhwcf() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD04"> : tensor<2x4x4x6x2xi8>
  %v1 = arith.constant dense<"0xFF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE"> : tensor<2x2x2x2x3xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x2x3x3xi32>
  %r = linalg.conv_3d_ndhwc_dhwcf {strides = dense<[2, 1, 2]> : tensor<3xi64>, dilations = dense<[1, 2, 1]> : tensor<3xi64>}
      ins(%v0, %v1 : tensor<2x4x4x6x2xi8>, tensor<2x2x2x2x3xi8>) outs(%v2 : tensor<2x2x2x3x3xi32>) -> tensor<2x2x2x3x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3, 4]] : tensor<2x2x2x3x3xi32> into tensor<72xi32>
  %any = tensor.cast %flat : tensor<72xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @conv_3d_ndhwc_dhwcf_q() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD04"> : tensor<2x4x4x6x2xi8>
  %v1 = arith.constant dense<"0xFF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE"> : tensor<2x2x2x2x3xi8>
  %v2 = arith.constant 3 : i32
  %v3 = arith.constant 4 : i32
  %v4 = arith.constant dense<1> : tensor<2x2x2x3x3xi32>
  %r = linalg.conv_3d_ndhwc_dhwcf_q {strides = dense<[2, 1, 2]> : tensor<3xi64>, dilations = dense<[1, 2, 1]> : tensor<3xi64>}
      ins(%v0, %v1, %v2, %v3 : tensor<2x4x4x6x2xi8>, tensor<2x2x2x2x3xi8>, i32, i32) outs(%v4 : tensor<2x2x2x3x3xi32>) -> tensor<2x2x2x3x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3, 4]] : tensor<2x2x2x3x3xi32> into tensor<72xi32>
  %any = tensor.cast %flat : tensor<72xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @conv_3d_ncdhw_fcdhw() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD04"> : tensor<2x2x4x4x6xi8>
  %v1 = arith.constant dense<"0xFF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE"> : tensor<3x2x2x2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x3x2x2x3xi32>
  %r = linalg.conv_3d_ncdhw_fcdhw {strides = dense<[2, 1, 2]> : tensor<3xi64>, dilations = dense<[1, 2, 1]> : tensor<3xi64>}
      ins(%v0, %v1 : tensor<2x2x4x4x6xi8>, tensor<3x2x2x2x2xi8>) outs(%v2 : tensor<2x3x2x2x3xi32>) -> tensor<2x3x2x2x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3, 4]] : tensor<2x3x2x2x3xi32> into tensor<72xi32>
  %any = tensor.cast %flat : tensor<72xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @depthwise_conv_1d_nwc_wc() {
  %v0 = arith.constant dense<[[[-4, 3], [-1, 6], [2, -2], [5, 1], [-3, 4], [0, -4]], [[3, -1], [6, 2], [-2, 5], [1, -3], [4, 0], [-4, 3]]]> : tensor<2x6x2xi8>
  %v1 = arith.constant dense<[[-1, 6], [2, -2]]> : tensor<2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x3x2xi32>
  %r = linalg.depthwise_conv_1d_nwc_wc {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[1]> : tensor<1xi64>}
      ins(%v0, %v1 : tensor<2x6x2xi8>, tensor<2x2xi8>) outs(%v2 : tensor<2x3x2xi32>) -> tensor<2x3x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2]] : tensor<2x3x2xi32> into tensor<12xi32>
  %any = tensor.cast %flat : tensor<12xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @depthwise_conv_1d_ncw_cw() {
  %v0 = arith.constant dense<[[[-4, 3, -1, 6, 2, -2], [5, 1, -3, 4, 0, -4]], [[3, -1, 6, 2, -2, 5], [1, -3, 4, 0, -4, 3]]]> : tensor<2x2x6xi8>
  %v1 = arith.constant dense<[[-1, 6], [2, -2]]> : tensor<2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x3xi32>
  %r = linalg.depthwise_conv_1d_ncw_cw {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[1]> : tensor<1xi64>}
      ins(%v0, %v1 : tensor<2x2x6xi8>, tensor<2x2xi8>) outs(%v2 : tensor<2x2x3xi32>) -> tensor<2x2x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2]] : tensor<2x2x3xi32> into tensor<12xi32>
  %any = tensor.cast %flat : tensor<12xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @depthwise_conv_1d_nwc_wcm() {
  %v0 = arith.constant dense<[[[-4, 3], [-1, 6], [2, -2], [5, 1], [-3, 4], [0, -4]], [[3, -1], [6, 2], [-2, 5], [1, -3], [4, 0], [-4, 3]]]> : tensor<2x6x2xi8>
  %v1 = arith.constant dense<[[[-1, 6, 2], [-2, 5, 1]], [[-3, 4, 0], [-4, 3, -1]]]> : tensor<2x2x3xi8>
  %v2 = arith.constant dense<1> : tensor<2x3x2x3xi32>
  %r = linalg.depthwise_conv_1d_nwc_wcm {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[1]> : tensor<1xi64>}
      ins(%v0, %v1 : tensor<2x6x2xi8>, tensor<2x2x3xi8>) outs(%v2 : tensor<2x3x2x3xi32>) -> tensor<2x3x2x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3]] : tensor<2x3x2x3xi32> into tensor<36xi32>
  %any = tensor.cast %flat : tensor<36xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @depthwise_conv_2d_nhwc_hwc() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF"> : tensor<2x4x5x2xi8>
  %v1 = arith.constant dense<[[[-1, 6], [2, -2]], [[5, 1], [-3, 4]]]> : tensor<2x2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x3x2xi32>
  %r = linalg.depthwise_conv_2d_nhwc_hwc {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%v0, %v1 : tensor<2x4x5x2xi8>, tensor<2x2x2xi8>) outs(%v2 : tensor<2x2x3x2xi32>) -> tensor<2x2x3x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3]] : tensor<2x2x3x2xi32> into tensor<24xi32>
  %any = tensor.cast %flat : tensor<24xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @depthwise_conv_2d_nhwc_hwc_q() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF"> : tensor<2x4x5x2xi8>
  %v1 = arith.constant dense<[[[-1, 6], [2, -2]], [[5, 1], [-3, 4]]]> : tensor<2x2x2xi8>
  %v2 = arith.constant 3 : i32
  %v3 = arith.constant 4 : i32
  %v4 = arith.constant dense<1> : tensor<2x2x3x2xi32>
  %r = linalg.depthwise_conv_2d_nhwc_hwc_q {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%v0, %v1, %v2, %v3 : tensor<2x4x5x2xi8>, tensor<2x2x2xi8>, i32, i32) outs(%v4 : tensor<2x2x3x2xi32>) -> tensor<2x2x3x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3]] : tensor<2x2x3x2xi32> into tensor<24xi32>
  %any = tensor.cast %flat : tensor<24xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @depthwise_conv_2d_nchw_chw() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF"> : tensor<2x2x4x5xi8>
  %v1 = arith.constant dense<[[[-1, 6], [2, -2]], [[5, 1], [-3, 4]]]> : tensor<2x2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x2x3xi32>
  %r = linalg.depthwise_conv_2d_nchw_chw {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%v0, %v1 : tensor<2x2x4x5xi8>, tensor<2x2x2xi8>) outs(%v2 : tensor<2x2x2x3xi32>) -> tensor<2x2x2x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3]] : tensor<2x2x2x3xi32> into tensor<24xi32>
  %any = tensor.cast %flat : tensor<24xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @depthwise_conv_2d_nhwc_hwcm() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF"> : tensor<2x4x5x2xi8>
  %v1 = arith.constant dense<[[[[-1, 6, 2], [-2, 5, 1]], [[-3, 4, 0], [-4, 3, -1]]], [[[6, 2, -2], [5, 1, -3]], [[4, 0, -4], [3, -1, 6]]]]> : tensor<2x2x2x3xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x3x2x3xi32>
  %r = linalg.depthwise_conv_2d_nhwc_hwcm {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%v0, %v1 : tensor<2x4x5x2xi8>, tensor<2x2x2x3xi8>) outs(%v2 : tensor<2x2x3x2x3xi32>) -> tensor<2x2x3x2x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3, 4]] : tensor<2x2x3x2x3xi32> into tensor<72xi32>
  %any = tensor.cast %flat : tensor<72xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @depthwise_conv_2d_nhwc_hwcm_q() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF"> : tensor<2x4x5x2xi8>
  %v1 = arith.constant dense<[[[[-1, 6, 2], [-2, 5, 1]], [[-3, 4, 0], [-4, 3, -1]]], [[[6, 2, -2], [5, 1, -3]], [[4, 0, -4], [3, -1, 6]]]]> : tensor<2x2x2x3xi8>
  %v2 = arith.constant 3 : i32
  %v3 = arith.constant 4 : i32
  %v4 = arith.constant dense<1> : tensor<2x2x3x2x3xi32>
  %r = linalg.depthwise_conv_2d_nhwc_hwcm_q {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%v0, %v1, %v2, %v3 : tensor<2x4x5x2xi8>, tensor<2x2x2x3xi8>, i32, i32) outs(%v4 : tensor<2x2x3x2x3xi32>) -> tensor<2x2x3x2x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3, 4]] : tensor<2x2x3x2x3xi32> into tensor<72xi32>
  %any = tensor.cast %flat : tensor<72xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @depthwise_conv_3d_ndhwc_dhwc() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD04"> : tensor<2x4x4x6x2xi8>
  %v1 = arith.constant dense<[[[[-1, 6], [2, -2]], [[5, 1], [-3, 4]]], [[[0, -4], [3, -1]], [[6, 2], [-2, 5]]]]> : tensor<2x2x2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x2x3x2xi32>
  %r = linalg.depthwise_conv_3d_ndhwc_dhwc {strides = dense<[2, 1, 2]> : tensor<3xi64>, dilations = dense<[1, 2, 1]> : tensor<3xi64>}
      ins(%v0, %v1 : tensor<2x4x4x6x2xi8>, tensor<2x2x2x2xi8>) outs(%v2 : tensor<2x2x2x3x2xi32>) -> tensor<2x2x2x3x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3, 4]] : tensor<2x2x2x3x2xi32> into tensor<48xi32>
  %any = tensor.cast %flat : tensor<48xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @depthwise_conv_3d_ncdhw_cdhw() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD04"> : tensor<2x2x4x4x6xi8>
  %v1 = arith.constant dense<[[[[-1, 6], [2, -2]], [[5, 1], [-3, 4]]], [[[0, -4], [3, -1]], [[6, 2], [-2, 5]]]]> : tensor<2x2x2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x2x2x3xi32>
  %r = linalg.depthwise_conv_3d_ncdhw_cdhw {strides = dense<[2, 1, 2]> : tensor<3xi64>, dilations = dense<[1, 2, 1]> : tensor<3xi64>}
      ins(%v0, %v1 : tensor<2x2x4x4x6xi8>, tensor<2x2x2x2xi8>) outs(%v2 : tensor<2x2x2x2x3xi32>) -> tensor<2x2x2x2x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3, 4]] : tensor<2x2x2x2x3xi32> into tensor<48xi32>
  %any = tensor.cast %flat : tensor<48xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @depthwise_conv_3d_ndhwc_dhwcm() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD04"> : tensor<2x4x4x6x2xi8>
  %v1 = arith.constant dense<"0xFF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE"> : tensor<2x2x2x2x3xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x2x3x2x3xi32>
  %r = linalg.depthwise_conv_3d_ndhwc_dhwcm {strides = dense<[2, 1, 2]> : tensor<3xi64>, dilations = dense<[1, 2, 1]> : tensor<3xi64>}
      ins(%v0, %v1 : tensor<2x4x4x6x2xi8>, tensor<2x2x2x2x3xi8>) outs(%v2 : tensor<2x2x2x3x2x3xi32>) -> tensor<2x2x2x3x2x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3, 4, 5]] : tensor<2x2x2x3x2x3xi32> into tensor<144xi32>
  %any = tensor.cast %flat : tensor<144xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @main() {
  call @conv_1d() : () -> ()
  call @conv_2d() : () -> ()
  call @conv_3d() : () -> ()
  call @conv_1d_nwc_wcf() : () -> ()
  call @conv_1d_ncw_fcw() : () -> ()
  call @conv_2d_nhwc_hwcf() : () -> ()
  call @conv_2d_nhwc_hwcf_q() : () -> ()
  call @conv_2d_nhwc_fhwc() : () -> ()
  call @conv_2d_nhwc_fhwc_q() : () -> ()
  call @conv_2d_nchw_fchw() : () -> ()
  call @conv_2d_nchw_fchw_q() : () -> ()
  call @conv_2d_ngchw_fgchw() : () -> ()
  call @conv_2d_ngchw_gfchw() : () -> ()
  call @conv_2d_ngchw_gfchw_q() : () -> ()
  call @conv_2d_nhwgc_gfhwc() : () -> ()
  call @conv_2d_nhwgc_gfhwc_q() : () -> ()
  call @conv_3d_ndhwc_dhwcf() : () -> ()
  call @conv_3d_ndhwc_dhwcf_q() : () -> ()
  call @conv_3d_ncdhw_fcdhw() : () -> ()
  call @depthwise_conv_1d_nwc_wc() : () -> ()
  call @depthwise_conv_1d_ncw_cw() : () -> ()
  call @depthwise_conv_1d_nwc_wcm() : () -> ()
  call @depthwise_conv_2d_nhwc_hwc() : () -> ()
  call @depthwise_conv_2d_nhwc_hwc_q() : () -> ()
  call @depthwise_conv_2d_nchw_chw() : () -> ()
  call @depthwise_conv_2d_nhwc_hwcm() : () -> ()
  call @depthwise_conv_2d_nhwc_hwcm_q() : () -> ()
  call @depthwise_conv_3d_ndhwc_dhwc() : () -> ()
  call @depthwise_conv_3d_ncdhw_cdhw() : () -> ()
  call @depthwise_conv_3d_ndhwc_dhwcm() : () -> ()
  return
}

// output: 945414
// output: -1683625022
// output: -116678364
// output: -408896010
// output: 1126847861
// output: 463978797
// output: 1699347189
// output: -198437834
// output: 764658046
// output: -830677611
// output: -1761778195
// output: -367487399
// output: 1417909293
// output: -2015820507
// output: 1006216518
// output: -683306194
// output: 2049258410
// output: -957135906
// output: -2076723199
// output: -1676296963
// output: 65480411
// output: -1602520494
// output: -2098147813
// output: -882517077
// output: -1712498901
// output: -208094533
// output: 1498587687
// output: -759720606
// output: 1300613388
// output: 1211920500
