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

func.func @matmul() {
  %v0 = arith.constant dense<[[-4, 3, -1, 6], [2, -2, 5, 1], [-3, 4, 0, -4]]> : tensor<3x4xi8>
  %v1 = arith.constant dense<[[-1, 6], [2, -2], [5, 1], [-3, 4]]> : tensor<4x2xi8>
  %v2 = arith.constant dense<1> : tensor<3x2xi32>
  %r = linalg.matmul
      ins(%v0, %v1 : tensor<3x4xi8>, tensor<4x2xi8>) outs(%v2 : tensor<3x2xi32>) -> tensor<3x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<3x2xi32> into tensor<6xi32>
  %any = tensor.cast %flat : tensor<6xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @batch_matmul() {
  %v0 = arith.constant dense<[[[-4, 3, -1, 6], [2, -2, 5, 1], [-3, 4, 0, -4]], [[3, -1, 6, 2], [-2, 5, 1, -3], [4, 0, -4, 3]]]> : tensor<2x3x4xi8>
  %v1 = arith.constant dense<[[[-1, 6], [2, -2], [5, 1], [-3, 4]], [[0, -4], [3, -1], [6, 2], [-2, 5]]]> : tensor<2x4x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x3x2xi32>
  %r = linalg.batch_matmul
      ins(%v0, %v1 : tensor<2x3x4xi8>, tensor<2x4x2xi8>) outs(%v2 : tensor<2x3x2xi32>) -> tensor<2x3x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2]] : tensor<2x3x2xi32> into tensor<12xi32>
  %any = tensor.cast %flat : tensor<12xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @batch_reduce_matmul() {
  %v0 = arith.constant dense<[[[-4, 3, -1, 6], [2, -2, 5, 1], [-3, 4, 0, -4]], [[3, -1, 6, 2], [-2, 5, 1, -3], [4, 0, -4, 3]]]> : tensor<2x3x4xi8>
  %v1 = arith.constant dense<[[[-1, 6], [2, -2], [5, 1], [-3, 4]], [[0, -4], [3, -1], [6, 2], [-2, 5]]]> : tensor<2x4x2xi8>
  %v2 = arith.constant dense<1> : tensor<3x2xi32>
  %r = linalg.batch_reduce_matmul
      ins(%v0, %v1 : tensor<2x3x4xi8>, tensor<2x4x2xi8>) outs(%v2 : tensor<3x2xi32>) -> tensor<3x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<3x2xi32> into tensor<6xi32>
  %any = tensor.cast %flat : tensor<6xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @contract() {
  %v0 = arith.constant dense<[[-4, 3, -1, 6], [2, -2, 5, 1], [-3, 4, 0, -4]]> : tensor<3x4xi8>
  %v1 = arith.constant dense<[[-1, 6, 2, -2], [5, 1, -3, 4]]> : tensor<2x4xi8>
  %v2 = arith.constant dense<1> : tensor<2x3xi32>
  %r = linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (n, m)>]
      ins(%v0, %v1 : tensor<3x4xi8>, tensor<2x4xi8>) outs(%v2 : tensor<2x3xi32>) -> tensor<2x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x3xi32> into tensor<6xi32>
  %any = tensor.cast %flat : tensor<6xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @mmt4d() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE"> : tensor<3x4x2x3xi8>
  %v1 = arith.constant dense<"0xFF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE"> : tensor<2x4x2x3xi8>
  %v2 = arith.constant dense<1> : tensor<3x2x2x2xi32>
  %r = linalg.mmt4d
      ins(%v0, %v1 : tensor<3x4x2x3xi8>, tensor<2x4x2x3xi8>) outs(%v2 : tensor<3x2x2x2xi32>) -> tensor<3x2x2x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3]] : tensor<3x2x2x2xi32> into tensor<24xi32>
  %any = tensor.cast %flat : tensor<24xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @batch_mmt4d() {
  %v0 = arith.constant dense<"0xFC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC"> : tensor<2x3x4x2x3xi8>
  %v1 = arith.constant dense<"0xFF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD0400FC03FF0602FE0501FD04"> : tensor<2x2x4x2x3xi8>
  %v2 = arith.constant dense<1> : tensor<2x3x2x2x2xi32>
  %r = linalg.batch_mmt4d
      ins(%v0, %v1 : tensor<2x3x4x2x3xi8>, tensor<2x2x4x2x3xi8>) outs(%v2 : tensor<2x3x2x2x2xi32>) -> tensor<2x3x2x2x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2, 3, 4]] : tensor<2x3x2x2x2xi32> into tensor<48xi32>
  %any = tensor.cast %flat : tensor<48xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @matvec() {
  %v0 = arith.constant dense<[[-4, 3, -1, 6], [2, -2, 5, 1], [-3, 4, 0, -4]]> : tensor<3x4xi8>
  %v1 = arith.constant dense<[-1, 6, 2, -2]> : tensor<4xi8>
  %v2 = arith.constant dense<1> : tensor<3xi32>
  %r = linalg.matvec
      ins(%v0, %v1 : tensor<3x4xi8>, tensor<4xi8>) outs(%v2 : tensor<3xi32>) -> tensor<3xi32>
  %any = tensor.cast %r : tensor<3xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @vecmat() {
  %v0 = arith.constant dense<[-4, 3, -1, 6]> : tensor<4xi8>
  %v1 = arith.constant dense<[[-1, 6], [2, -2], [5, 1], [-3, 4]]> : tensor<4x2xi8>
  %v2 = arith.constant dense<1> : tensor<2xi32>
  %r = linalg.vecmat
      ins(%v0, %v1 : tensor<4xi8>, tensor<4x2xi8>) outs(%v2 : tensor<2xi32>) -> tensor<2xi32>
  %any = tensor.cast %r : tensor<2xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @batch_matvec() {
  %v0 = arith.constant dense<[[[-4, 3, -1, 6], [2, -2, 5, 1], [-3, 4, 0, -4]], [[3, -1, 6, 2], [-2, 5, 1, -3], [4, 0, -4, 3]]]> : tensor<2x3x4xi8>
  %v1 = arith.constant dense<[[-1, 6, 2, -2], [5, 1, -3, 4]]> : tensor<2x4xi8>
  %v2 = arith.constant dense<1> : tensor<2x3xi32>
  %r = linalg.batch_matvec
      ins(%v0, %v1 : tensor<2x3x4xi8>, tensor<2x4xi8>) outs(%v2 : tensor<2x3xi32>) -> tensor<2x3xi32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x3xi32> into tensor<6xi32>
  %any = tensor.cast %flat : tensor<6xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @batch_vecmat() {
  %v0 = arith.constant dense<[[-4, 3, -1, 6], [2, -2, 5, 1]]> : tensor<2x4xi8>
  %v1 = arith.constant dense<[[[-1, 6], [2, -2], [5, 1], [-3, 4]], [[0, -4], [3, -1], [6, 2], [-2, 5]]]> : tensor<2x4x2xi8>
  %v2 = arith.constant dense<1> : tensor<2x2xi32>
  %r = linalg.batch_vecmat
      ins(%v0, %v1 : tensor<2x4xi8>, tensor<2x4x2xi8>) outs(%v2 : tensor<2x2xi32>) -> tensor<2x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %any = tensor.cast %flat : tensor<4xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @dot() {
  %v0 = arith.constant dense<[-4, 3, -1, 6]> : tensor<4xi8>
  %v1 = arith.constant dense<[-1, 6, 2, -2]> : tensor<4xi8>
  %v2 = arith.constant dense<1> : tensor<i32>
  %r = linalg.dot
      ins(%v0, %v1 : tensor<4xi8>, tensor<4xi8>) outs(%v2 : tensor<i32>) -> tensor<i32>
  %flat = tensor.expand_shape %r [] output_shape [1] : tensor<i32> into tensor<1xi32>
  %any = tensor.cast %flat : tensor<1xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @quantized_matmul() {
  %v0 = arith.constant dense<[[-4, 3, -1, 6], [2, -2, 5, 1], [-3, 4, 0, -4]]> : tensor<3x4xi8>
  %v1 = arith.constant dense<[[-1, 6], [2, -2], [5, 1], [-3, 4]]> : tensor<4x2xi8>
  %v2 = arith.constant 3 : i32
  %v3 = arith.constant 4 : i32
  %v4 = arith.constant dense<1> : tensor<3x2xi32>
  %r = linalg.quantized_matmul
      ins(%v0, %v1, %v2, %v3 : tensor<3x4xi8>, tensor<4x2xi8>, i32, i32) outs(%v4 : tensor<3x2xi32>) -> tensor<3x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<3x2xi32> into tensor<6xi32>
  %any = tensor.cast %flat : tensor<6xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @quantized_batch_matmul() {
  %v0 = arith.constant dense<[[[-4, 3, -1, 6], [2, -2, 5, 1], [-3, 4, 0, -4]], [[3, -1, 6, 2], [-2, 5, 1, -3], [4, 0, -4, 3]]]> : tensor<2x3x4xi8>
  %v1 = arith.constant dense<[[[-1, 6], [2, -2], [5, 1], [-3, 4]], [[0, -4], [3, -1], [6, 2], [-2, 5]]]> : tensor<2x4x2xi8>
  %v2 = arith.constant 3 : i32
  %v3 = arith.constant 4 : i32
  %v4 = arith.constant dense<1> : tensor<2x3x2xi32>
  %r = linalg.quantized_batch_matmul
      ins(%v0, %v1, %v2, %v3 : tensor<2x3x4xi8>, tensor<2x4x2xi8>, i32, i32) outs(%v4 : tensor<2x3x2xi32>) -> tensor<2x3x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1, 2]] : tensor<2x3x2xi32> into tensor<12xi32>
  %any = tensor.cast %flat : tensor<12xi32> to tensor<?xi32>
  func.call @digest(%any) : (tensor<?xi32>) -> ()
  return
}

func.func @main() {
  call @matmul() : () -> ()
  call @batch_matmul() : () -> ()
  call @batch_reduce_matmul() : () -> ()
  call @contract() : () -> ()
  call @mmt4d() : () -> ()
  call @batch_mmt4d() : () -> ()
  call @matvec() : () -> ()
  call @vecmat() : () -> ()
  call @batch_matvec() : () -> ()
  call @batch_vecmat() : () -> ()
  call @dot() : () -> ()
  call @quantized_matmul() : () -> ()
  call @quantized_batch_matmul() : () -> ()
  return
}

// output: 1394251533
// output: -937071861
// output: -2059517845
// output: 1996938048
// output: 1823082417
// output: -318375895
// output: 932051
// output: 29413
// output: 1996931826
// output: 28266616
// output: 970
// output: 2057785207
// output: 1653923842
