// test: run
func.func private @printMemrefI32(tensor<*xi32>)

// tosa.add_shape gives the shape of a reshape.

func.func private @add_shape_shaped(%a: tensor<6xi32>) -> tensor<2x3xi32> {
  %0 = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.add_shape %0, %1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %3 = tosa.reshape %a, %2 : (tensor<6xi32>, !tosa.shape<2>) -> tensor<2x3xi32>
  return %3 : tensor<2x3xi32>
}

// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[9, 1, 9],
// CHECK-NEXT{LITERAL}: [0, 5, 0]]
func.func private @add_shape() {
  %a0 = "tosa.const"() <{values = dense<[9, 1, 9, 0, 5, 0]> : tensor<6xi32>}> : () -> tensor<6xi32>
  %r0 = call @add_shape_shaped(%a0) : (tensor<6xi32>) -> tensor<2x3xi32>
  %any0 = tensor.cast %r0 : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// tosa.concat_shape gives the shape of a reshape.

func.func private @concat_shape_shaped(%a: tensor<6xi32>) -> tensor<2x3xi32> {
  %0 = tosa.const_shape {values = dense<[2]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %1 = tosa.const_shape {values = dense<[3]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %2 = tosa.concat_shape %0, %1 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %3 = tosa.reshape %a, %2 : (tensor<6xi32>, !tosa.shape<2>) -> tensor<2x3xi32>
  return %3 : tensor<2x3xi32>
}

// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[5, 3, 6],
// CHECK-NEXT{LITERAL}: [8, 9, 2]]
func.func private @concat_shape() {
  %a0 = "tosa.const"() <{values = dense<[5, 3, 6, 8, 9, 2]> : tensor<6xi32>}> : () -> tensor<6xi32>
  %r0 = call @concat_shape_shaped(%a0) : (tensor<6xi32>) -> tensor<2x3xi32>
  %any0 = tensor.cast %r0 : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// tosa.const_shape gives the shape of a reshape.

func.func private @const_shape_shaped(%a: tensor<6xi32>) -> tensor<2x3xi32> {
  %0 = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = tosa.reshape %a, %0 : (tensor<6xi32>, !tosa.shape<2>) -> tensor<2x3xi32>
  return %1 : tensor<2x3xi32>
}

// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[7, 8, 2],
// CHECK-NEXT{LITERAL}: [7, 3, 0]]
func.func private @const_shape() {
  %a0 = "tosa.const"() <{values = dense<[7, 8, 2, 7, 3, 0]> : tensor<6xi32>}> : () -> tensor<6xi32>
  %r0 = call @const_shape_shaped(%a0) : (tensor<6xi32>) -> tensor<2x3xi32>
  %any0 = tensor.cast %r0 : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// tosa.div_ceil_shape gives the shape of a reshape.

func.func private @div_ceil_shape_shaped(%a: tensor<6xi32>) -> tensor<2x3xi32> {
  %0 = tosa.const_shape {values = dense<[3, 5]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.div_ceil_shape %0, %1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %3 = tosa.reshape %a, %2 : (tensor<6xi32>, !tosa.shape<2>) -> tensor<2x3xi32>
  return %3 : tensor<2x3xi32>
}

// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[2, 7, 5],
// CHECK-NEXT{LITERAL}: [2, 2, 6]]
func.func private @div_ceil_shape() {
  %a0 = "tosa.const"() <{values = dense<[2, 7, 5, 2, 2, 6]> : tensor<6xi32>}> : () -> tensor<6xi32>
  %r0 = call @div_ceil_shape_shaped(%a0) : (tensor<6xi32>) -> tensor<2x3xi32>
  %any0 = tensor.cast %r0 : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// tosa.div_floor_shape gives the shape of a reshape.

func.func private @div_floor_shape_shaped(%a: tensor<6xi32>) -> tensor<2x3xi32> {
  %0 = tosa.const_shape {values = dense<[5, 7]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.div_floor_shape %0, %1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %3 = tosa.reshape %a, %2 : (tensor<6xi32>, !tosa.shape<2>) -> tensor<2x3xi32>
  return %3 : tensor<2x3xi32>
}

// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[6, 2, 8],
// CHECK-NEXT{LITERAL}: [6, 5, 8]]
func.func private @div_floor_shape() {
  %a0 = "tosa.const"() <{values = dense<[6, 2, 8, 6, 5, 8]> : tensor<6xi32>}> : () -> tensor<6xi32>
  %r0 = call @div_floor_shape_shaped(%a0) : (tensor<6xi32>) -> tensor<2x3xi32>
  %any0 = tensor.cast %r0 : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// tosa.exp2_shape gives the shape of a reshape.

func.func private @exp2_shape_shaped(%a: tensor<8xi32>) -> tensor<2x4xi32> {
  %0 = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = tosa.exp2_shape %0 : (!tosa.shape<2>) -> !tosa.shape<2>
  %2 = tosa.reshape %a, %1 : (tensor<8xi32>, !tosa.shape<2>) -> tensor<2x4xi32>
  return %2 : tensor<2x4xi32>
}

// CHECK: sizes = [2, 4]
// CHECK-NEXT{LITERAL}: [[3, 3, 7, 9],
// CHECK-NEXT{LITERAL}: [6, 8, 9, 4]]
func.func private @exp2_shape() {
  %a0 = "tosa.const"() <{values = dense<[3, 3, 7, 9, 6, 8, 9, 4]> : tensor<8xi32>}> : () -> tensor<8xi32>
  %r0 = call @exp2_shape_shaped(%a0) : (tensor<8xi32>) -> tensor<2x4xi32>
  %any0 = tensor.cast %r0 : tensor<2x4xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// tosa.log2_ceil_shape gives the shape of a reshape.

func.func private @log2_ceil_shape_shaped(%a: tensor<6xi32>) -> tensor<2x3xi32> {
  %0 = tosa.const_shape {values = dense<[4, 5]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = tosa.log2_ceil_shape %0 : (!tosa.shape<2>) -> !tosa.shape<2>
  %2 = tosa.reshape %a, %1 : (tensor<6xi32>, !tosa.shape<2>) -> tensor<2x3xi32>
  return %2 : tensor<2x3xi32>
}

// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[2, 4, 4],
// CHECK-NEXT{LITERAL}: [7, 9, 9]]
func.func private @log2_ceil_shape() {
  %a0 = "tosa.const"() <{values = dense<[2, 4, 4, 7, 9, 9]> : tensor<6xi32>}> : () -> tensor<6xi32>
  %r0 = call @log2_ceil_shape_shaped(%a0) : (tensor<6xi32>) -> tensor<2x3xi32>
  %any0 = tensor.cast %r0 : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// tosa.log2_floor_shape gives the shape of a reshape.

func.func private @log2_floor_shape_shaped(%a: tensor<6xi32>) -> tensor<2x3xi32> {
  %0 = tosa.const_shape {values = dense<[7, 8]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = tosa.log2_floor_shape %0 : (!tosa.shape<2>) -> !tosa.shape<2>
  %2 = tosa.reshape %a, %1 : (tensor<6xi32>, !tosa.shape<2>) -> tensor<2x3xi32>
  return %2 : tensor<2x3xi32>
}

// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[1, 9, 1],
// CHECK-NEXT{LITERAL}: [1, 7, 6]]
func.func private @log2_floor_shape() {
  %a0 = "tosa.const"() <{values = dense<[1, 9, 1, 1, 7, 6]> : tensor<6xi32>}> : () -> tensor<6xi32>
  %r0 = call @log2_floor_shape_shaped(%a0) : (tensor<6xi32>) -> tensor<2x3xi32>
  %any0 = tensor.cast %r0 : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// tosa.max_shape gives the shape of a reshape.

func.func private @max_shape_shaped(%a: tensor<6xi32>) -> tensor<2x3xi32> {
  %0 = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = tosa.const_shape {values = dense<[1, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.max_shape %0, %1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %3 = tosa.reshape %a, %2 : (tensor<6xi32>, !tosa.shape<2>) -> tensor<2x3xi32>
  return %3 : tensor<2x3xi32>
}

// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[0, 0, 0],
// CHECK-NEXT{LITERAL}: [7, 5, 6]]
func.func private @max_shape() {
  %a0 = "tosa.const"() <{values = dense<[0, 0, 0, 7, 5, 6]> : tensor<6xi32>}> : () -> tensor<6xi32>
  %r0 = call @max_shape_shaped(%a0) : (tensor<6xi32>) -> tensor<2x3xi32>
  %any0 = tensor.cast %r0 : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// tosa.min_shape gives the shape of a reshape.

func.func private @min_shape_shaped(%a: tensor<6xi32>) -> tensor<2x3xi32> {
  %0 = tosa.const_shape {values = dense<[2, 9]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = tosa.const_shape {values = dense<[4, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.min_shape %0, %1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %3 = tosa.reshape %a, %2 : (tensor<6xi32>, !tosa.shape<2>) -> tensor<2x3xi32>
  return %3 : tensor<2x3xi32>
}

// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[8, 7, 7],
// CHECK-NEXT{LITERAL}: [4, 6, 9]]
func.func private @min_shape() {
  %a0 = "tosa.const"() <{values = dense<[8, 7, 7, 4, 6, 9]> : tensor<6xi32>}> : () -> tensor<6xi32>
  %r0 = call @min_shape_shaped(%a0) : (tensor<6xi32>) -> tensor<2x3xi32>
  %any0 = tensor.cast %r0 : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// tosa.mod_shape gives the shape of a reshape.

func.func private @mod_shape_shaped(%a: tensor<6xi32>) -> tensor<2x3xi32> {
  %0 = tosa.const_shape {values = dense<[7, 11]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = tosa.const_shape {values = dense<[5, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.mod_shape %0, %1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %3 = tosa.reshape %a, %2 : (tensor<6xi32>, !tosa.shape<2>) -> tensor<2x3xi32>
  return %3 : tensor<2x3xi32>
}

// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[1, 8, 2],
// CHECK-NEXT{LITERAL}: [6, 9, 0]]
func.func private @mod_shape() {
  %a0 = "tosa.const"() <{values = dense<[1, 8, 2, 6, 9, 0]> : tensor<6xi32>}> : () -> tensor<6xi32>
  %r0 = call @mod_shape_shaped(%a0) : (tensor<6xi32>) -> tensor<2x3xi32>
  %any0 = tensor.cast %r0 : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// tosa.mul_shape gives the shape of a reshape.

func.func private @mul_shape_shaped(%a: tensor<6xi32>) -> tensor<2x3xi32> {
  %0 = tosa.const_shape {values = dense<[1, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = tosa.const_shape {values = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.mul_shape %0, %1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %3 = tosa.reshape %a, %2 : (tensor<6xi32>, !tosa.shape<2>) -> tensor<2x3xi32>
  return %3 : tensor<2x3xi32>
}

// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[3, 6, 6],
// CHECK-NEXT{LITERAL}: [5, 3, 7]]
func.func private @mul_shape() {
  %a0 = "tosa.const"() <{values = dense<[3, 6, 6, 5, 3, 7]> : tensor<6xi32>}> : () -> tensor<6xi32>
  %r0 = call @mul_shape_shaped(%a0) : (tensor<6xi32>) -> tensor<2x3xi32>
  %any0 = tensor.cast %r0 : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// tosa.slice_shape gives the shape of a reshape.

func.func private @slice_shape_shaped(%a: tensor<6xi32>) -> tensor<2x3xi32> {
  %0 = tosa.const_shape {values = dense<[9, 2, 3, 9]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %1 = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %2 = "tosa.const"() <{values = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
  %3 = tosa.slice_shape %0, %1, %2 : (!tosa.shape<4>, tensor<1xi32>, tensor<1xi32>) -> !tosa.shape<2>
  %4 = tosa.reshape %a, %3 : (tensor<6xi32>, !tosa.shape<2>) -> tensor<2x3xi32>
  return %4 : tensor<2x3xi32>
}

// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[4, 4, 9],
// CHECK-NEXT{LITERAL}: [1, 9, 3]]
func.func private @slice_shape() {
  %a0 = "tosa.const"() <{values = dense<[4, 4, 9, 1, 9, 3]> : tensor<6xi32>}> : () -> tensor<6xi32>
  %r0 = call @slice_shape_shaped(%a0) : (tensor<6xi32>) -> tensor<2x3xi32>
  %any0 = tensor.cast %r0 : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// tosa.sub_shape gives the shape of a reshape.

func.func private @sub_shape_shaped(%a: tensor<6xi32>) -> tensor<2x3xi32> {
  %0 = tosa.const_shape {values = dense<[5, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = tosa.const_shape {values = dense<[3, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %2 = tosa.sub_shape %0, %1 : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %3 = tosa.reshape %a, %2 : (tensor<6xi32>, !tosa.shape<2>) -> tensor<2x3xi32>
  return %3 : tensor<2x3xi32>
}

// CHECK: sizes = [2, 3]
// CHECK-NEXT{LITERAL}: [[5, 5, 2],
// CHECK-NEXT{LITERAL}: [8, 8, 4]]
func.func private @sub_shape() {
  %a0 = "tosa.const"() <{values = dense<[5, 5, 2, 8, 8, 4]> : tensor<6xi32>}> : () -> tensor<6xi32>
  %r0 = call @sub_shape_shaped(%a0) : (tensor<6xi32>) -> tensor<2x3xi32>
  %any0 = tensor.cast %r0 : tensor<2x3xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

// tosa.dim gives one size as a shape.

func.func private @dim_shaped(%a: tensor<2x3xi32>) -> tensor<3x2xi32> {
  %0 = tosa.dim %a {axis = 1 : i32} : (tensor<2x3xi32>) -> !tosa.shape<1>
  %1 = tosa.dim %a {axis = 0 : i32} : (tensor<2x3xi32>) -> !tosa.shape<1>
  %2 = tosa.concat_shape %0, %1 : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %3 = tosa.reshape %a, %2 : (tensor<2x3xi32>, !tosa.shape<2>) -> tensor<3x2xi32>
  return %3 : tensor<3x2xi32>
}

// CHECK: sizes = [3, 2]
// CHECK-NEXT{LITERAL}: [[0, 8],
// CHECK-NEXT{LITERAL}: [6, 9],
// CHECK-NEXT{LITERAL}: [0, 2]]
func.func private @dim() {
  %a0 = "tosa.const"() <{values = dense<[[0, 8, 6], [9, 0, 2]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %r0 = call @dim_shaped(%a0) : (tensor<2x3xi32>) -> tensor<3x2xi32>
  %any0 = tensor.cast %r0 : tensor<3x2xi32> to tensor<*xi32>
  call @printMemrefI32(%any0) : (tensor<*xi32>) -> ()
  return
}

func.func @main() {
  call @add_shape() : () -> ()
  call @concat_shape() : () -> ()
  call @const_shape() : () -> ()
  call @div_ceil_shape() : () -> ()
  call @div_floor_shape() : () -> ()
  call @exp2_shape() : () -> ()
  call @log2_ceil_shape() : () -> ()
  call @log2_floor_shape() : () -> ()
  call @max_shape() : () -> ()
  call @min_shape() : () -> ()
  call @mod_shape() : () -> ()
  call @mul_shape() : () -> ()
  call @slice_shape() : () -> ()
  call @sub_shape() : () -> ()
  call @dim() : () -> ()
  return
}
