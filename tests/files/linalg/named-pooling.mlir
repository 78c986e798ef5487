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

func.func @pooling_nhwc_sum() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF"> : tensor<2x4x5x2xi8>
  %v1 = arith.constant dense<[[-1, 6], [2, -2]]> : tensor<2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x3x2xi32>
  %r = linalg.pooling_nhwc_sum {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%v0, %v1 : tensor<2x4x5x2xi8>, tensor<2x2xi8>) outs(%v2 : tensor<2x2x3x2xi32>) -> tensor<2x2x3x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3]] : tensor<2x2x3x2xi32> into tensor<24xi32>
  %any = tensor.cast %flat : tensor<24xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @pooling_nhwc_max() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF"> : tensor<2x4x5x2xi8>
  %v1 = arith.constant dense<[[-1, 6], [2, -2]]> : tensor<2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x3x2xi32>
  %r = linalg.pooling_nhwc_max {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%v0, %v1 : tensor<2x4x5x2xi8>, tensor<2x2xi8>) outs(%v2 : tensor<2x2x3x2xi32>) -> tensor<2x2x3x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3]] : tensor<2x2x3x2xi32> into tensor<24xi32>
  %any = tensor.cast %flat : tensor<24xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @pooling_nhwc_max_unsigned() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF"> : tensor<2x4x5x2xi8>
  %v1 = arith.constant dense<[[-1, 6], [2, -2]]> : tensor<2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x3x2xi32>
  %r = linalg.pooling_nhwc_max_unsigned {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%v0, %v1 : tensor<2x4x5x2xi8>, tensor<2x2xi8>) outs(%v2 : tensor<2x2x3x2xi32>) -> tensor<2x2x3x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3]] : tensor<2x2x3x2xi32> into tensor<24xi32>
  %any = tensor.cast %flat : tensor<24xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @pooling_nhwc_min() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF"> : tensor<2x4x5x2xi8>
  %v1 = arith.constant dense<[[-1, 6], [2, -2]]> : tensor<2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x3x2xi32>
  %r = linalg.pooling_nhwc_min {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%v0, %v1 : tensor<2x4x5x2xi8>, tensor<2x2xi8>) outs(%v2 : tensor<2x2x3x2xi32>) -> tensor<2x2x3x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3]] : tensor<2x2x3x2xi32> into tensor<24xi32>
  %any = tensor.cast %flat : tensor<24xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @pooling_nhwc_min_unsigned() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF"> : tensor<2x4x5x2xi8>
  %v1 = arith.constant dense<[[-1, 6], [2, -2]]> : tensor<2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x3x2xi32>
  %r = linalg.pooling_nhwc_min_unsigned {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%v0, %v1 : tensor<2x4x5x2xi8>, tensor<2x2xi8>) outs(%v2 : tensor<2x2x3x2xi32>) -> tensor<2x2x3x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3]] : tensor<2x2x3x2xi32> into tensor<24xi32>
  %any = tensor.cast %flat : tensor<24xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @pooling_nchw_sum() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF"> : tensor<2x2x4x5xi8>
  %v1 = arith.constant dense<[[-1, 6], [2, -2]]> : tensor<2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x2x3xi32>
  %r = linalg.pooling_nchw_sum {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%v0, %v1 : tensor<2x2x4x5xi8>, tensor<2x2xi8>) outs(%v2 : tensor<2x2x2x3xi32>) -> tensor<2x2x2x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3]] : tensor<2x2x2x3xi32> into tensor<24xi32>
  %any = tensor.cast %flat : tensor<24xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @pooling_nchw_max() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF"> : tensor<2x2x4x5xi8>
  %v1 = arith.constant dense<[[-1, 6], [2, -2]]> : tensor<2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x2x3xi32>
  %r = linalg.pooling_nchw_max {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%v0, %v1 : tensor<2x2x4x5xi8>, tensor<2x2xi8>) outs(%v2 : tensor<2x2x2x3xi32>) -> tensor<2x2x2x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3]] : tensor<2x2x2x3xi32> into tensor<24xi32>
  %any = tensor.cast %flat : tensor<24xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @pooling_nwc_sum() {
  %v0 = arith.constant dense<[[[-4, 3], [-1, 6], [2, -2], [5, 1], [-3, 4], [0, -4]], [[3, -1], [6, 2], [-2, 5], [1, -3], [4, 0], [-4, 3]]]> : tensor<2x6x2xi8>
  %v1 = arith.constant dense<[-1, 6]> : tensor<2xi8>
  %v2 = arith.constant dense<1> : tensor<2x3x2xi32>
  %r = linalg.pooling_nwc_sum {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[1]> : tensor<1xi64>}
      ins(%v0, %v1 : tensor<2x6x2xi8>, tensor<2xi8>) outs(%v2 : tensor<2x3x2xi32>) -> tensor<2x3x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2]] : tensor<2x3x2xi32> into tensor<12xi32>
  %any = tensor.cast %flat : tensor<12xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @pooling_nwc_max() {
  %v0 = arith.constant dense<[[[-4, 3], [-1, 6], [2, -2], [5, 1], [-3, 4], [0, -4]], [[3, -1], [6, 2], [-2, 5], [1, -3], [4, 0], [-4, 3]]]> : tensor<2x6x2xi8>
  %v1 = arith.constant dense<[-1, 6]> : tensor<2xi8>
  %v2 = arith.constant dense<1> : tensor<2x3x2xi32>
  %r = linalg.pooling_nwc_max {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[1]> : tensor<1xi64>}
      ins(%v0, %v1 : tensor<2x6x2xi8>, tensor<2xi8>) outs(%v2 : tensor<2x3x2xi32>) -> tensor<2x3x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2]] : tensor<2x3x2xi32> into tensor<12xi32>
  %any = tensor.cast %flat : tensor<12xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @pooling_nwc_max_unsigned() {
  %v0 = arith.constant dense<[[[-4, 3], [-1, 6], [2, -2], [5, 1], [-3, 4], [0, -4]], [[3, -1], [6, 2], [-2, 5], [1, -3], [4, 0], [-4, 3]]]> : tensor<2x6x2xi8>
  %v1 = arith.constant dense<[-1, 6]> : tensor<2xi8>
  %v2 = arith.constant dense<1> : tensor<2x3x2xi32>
  %r = linalg.pooling_nwc_max_unsigned {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[1]> : tensor<1xi64>}
      ins(%v0, %v1 : tensor<2x6x2xi8>, tensor<2xi8>) outs(%v2 : tensor<2x3x2xi32>) -> tensor<2x3x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2]] : tensor<2x3x2xi32> into tensor<12xi32>
  %any = tensor.cast %flat : tensor<12xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @pooling_nwc_min() {
  %v0 = arith.constant dense<[[[-4, 3], [-1, 6], [2, -2], [5, 1], [-3, 4], [0, -4]], [[3, -1], [6, 2], [-2, 5], [1, -3], [4, 0], [-4, 3]]]> : tensor<2x6x2xi8>
  %v1 = arith.constant dense<[-1, 6]> : tensor<2xi8>
  %v2 = arith.constant dense<1> : tensor<2x3x2xi32>
  %r = linalg.pooling_nwc_min {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[1]> : tensor<1xi64>}
      ins(%v0, %v1 : tensor<2x6x2xi8>, tensor<2xi8>) outs(%v2 : tensor<2x3x2xi32>) -> tensor<2x3x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2]] : tensor<2x3x2xi32> into tensor<12xi32>
  %any = tensor.cast %flat : tensor<12xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @pooling_nwc_min_unsigned() {
  %v0 = arith.constant dense<[[[-4, 3], [-1, 6], [2, -2], [5, 1], [-3, 4], [0, -4]], [[3, -1], [6, 2], [-2, 5], [1, -3], [4, 0], [-4, 3]]]> : tensor<2x6x2xi8>
  %v1 = arith.constant dense<[-1, 6]> : tensor<2xi8>
  %v2 = arith.constant dense<1> : tensor<2x3x2xi32>
  %r = linalg.pooling_nwc_min_unsigned {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[1]> : tensor<1xi64>}
      ins(%v0, %v1 : tensor<2x6x2xi8>, tensor<2xi8>) outs(%v2 : tensor<2x3x2xi32>) -> tensor<2x3x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2]] : tensor<2x3x2xi32> into tensor<12xi32>
  %any = tensor.cast %flat : tensor<12xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @pooling_ncw_sum() {
  %v0 = arith.constant dense<[[[-4, 3, -1, 6, 2, -2], [5, 1, -3, 4, 0, -4]], [[3, -1, 6, 2, -2, 5], [1, -3, 4, 0, -4, 3]]]> : tensor<2x2x6xi8>
  %v1 = arith.constant dense<[-1, 6]> : tensor<2xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x3xi32>
  %r = linalg.pooling_ncw_sum {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[1]> : tensor<1xi64>}
      ins(%v0, %v1 : tensor<2x2x6xi8>, tensor<2xi8>) outs(%v2 : tensor<2x2x3xi32>) -> tensor<2x2x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2]] : tensor<2x2x3xi32> into tensor<12xi32>
  %any = tensor.cast %flat : tensor<12xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @pooling_ncw_max() {
  %v0 = arith.constant dense<[[[-4, 3, -1, 6, 2, -2], [5, 1, -3, 4, 0, -4]], [[3, -1, 6, 2, -2, 5], [1, -3, 4, 0, -4, 3]]]> : tensor<2x2x6xi8>
  %v1 = arith.constant dense<[-1, 6]> : tensor<2xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x3xi32>
  %r = linalg.pooling_ncw_max {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[1]> : tensor<1xi64>}
      ins(%v0, %v1 : tensor<2x2x6xi8>, tensor<2xi8>) outs(%v2 : tensor<2x2x3xi32>) -> tensor<2x2x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2]] : tensor<2x2x3xi32> into tensor<12xi32>
  %any = tensor.cast %flat : tensor<12xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @pooling_ndhwc_sum() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD04"> : tensor<2x4x4x6x2xi8>
  %v1 = arith.constant dense<[[[-1, 6], [2, -2]], [[5, 1], [-3, 4]]]> : tensor<2x2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x2x3x2xi32>
  %r = linalg.pooling_ndhwc_sum {strides = dense<[2, 1, 2]> : tensor<3xi64>, dilations = dense<[1, 2, 1]> : tensor<3xi64>}
      ins(%v0, %v1 : tensor<2x4x4x6x2xi8>, tensor<2x2x2xi8>) outs(%v2 : tensor<2x2x2x3x2xi32>) -> tensor<2x2x2x3x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3, 4]] : tensor<2x2x2x3x2xi32> into tensor<48xi32>
  %any = tensor.cast %flat : tensor<48xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @pooling_ndhwc_max() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD04"> : tensor<2x4x4x6x2xi8>
  %v1 = arith.constant dense<[[[-1, 6], [2, -2]], [[5, 1], [-3, 4]]]> : tensor<2x2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x2x3x2xi32>
  %r = linalg.pooling_ndhwc_max {strides = dense<[2, 1, 2]> : tensor<3xi64>, dilations = dense<[1, 2, 1]> : tensor<3xi64>}
      ins(%v0, %v1 : tensor<2x4x4x6x2xi8>, tensor<2x2x2xi8>) outs(%v2 : tensor<2x2x2x3x2xi32>) -> tensor<2x2x2x3x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3, 4]] : tensor<2x2x2x3x2xi32> into tensor<48xi32>
  %any = tensor.cast %flat : tensor<48xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @pooling_ndhwc_min() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD04"> : tensor<2x4x4x6x2xi8>
  %v1 = arith.constant dense<[[[-1, 6], [2, -2]], [[5, 1], [-3, 4]]]> : tensor<2x2x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x2x2x3x2xi32>
  %r = linalg.pooling_ndhwc_min {strides = dense<[2, 1, 2]> : tensor<3xi64>, dilations = dense<[1, 2, 1]> : tensor<3xi64>}
      ins(%v0, %v1 : tensor<2x4x4x6x2xi8>, tensor<2x2x2xi8>) outs(%v2 : tensor<2x2x2x3x2xi32>) -> tensor<2x2x2x3x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3, 4]] : tensor<2x2x2x3x2xi32> into tensor<48xi32>
  %any = tensor.cast %flat : tensor<48xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @main() {
  call @pooling_nhwc_sum() : () -> ()
  call @pooling_nhwc_max() : () -> ()
  call @pooling_nhwc_max_unsigned() : () -> ()
  call @pooling_nhwc_min() : () -> ()
  call @pooling_nhwc_min_unsigned() : () -> ()
  call @pooling_nchw_sum() : () -> ()
  call @pooling_nchw_max() : () -> ()
  call @pooling_nwc_sum() : () -> ()
  call @pooling_nwc_max() : () -> ()
  call @pooling_nwc_max_unsigned() : () -> ()
  call @pooling_nwc_min() : () -> ()
  call @pooling_nwc_min_unsigned() : () -> ()
  call @pooling_ncw_sum() : () -> ()
  call @pooling_ncw_max() : () -> ()
  call @pooling_ndhwc_sum() : () -> ()
  call @pooling_ndhwc_max() : () -> ()
  call @pooling_ndhwc_min() : () -> ()
  return
}

// output: 1265269221
// output: -339588263
// output: 1553079592
// output: 358351816
// output: 1124936896
// output: 2102998685
// output: 1526523843
// output: -1398650170
// output: 108210274
// output: -1083408259
// output: 438686465
// output: 1034659199
// output: -1743697918
// output: 504907584
// output: -1807746132
// output: -1549645696
// output: -485850112
