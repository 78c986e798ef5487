// test: check
func.func @ranks(%a: tensor<2x3xf32>, %b: tensor<3xf32>) {
  // expected-error @+1 {{operand #1 must have rank 2, not 1}}
  %0 = tosa.add %a, %b : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  return
}

func.func @broadcast(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  // expected-error @+1 {{needs sizes other than 1 to be equal, but they are 2 and 3}}
  %0 = tosa.add %a, %b : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

func.func @window(%x: tensor<1x8x8x3xi8>, %w: tensor<4x3x3x3xi8>, %b: tensor<4xi32>, %z: tensor<1xi8>) {
  // expected-error @+1 {{but its operands give tensor<1x6x6x4xi32>}}
  %0 = tosa.conv2d %x, %w, %b, %z, %z {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
    : (tensor<1x8x8x3xi8>, tensor<4x3x3x3xi8>, tensor<4xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x8x8x4xi32>
  // expected-error @+1 {{needs numbers from 1 to 2147483647 in 'stride'}}
  %1 = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 0, 1>}
    : (tensor<1x8x8x3xi8>) -> tensor<1x7x7x3xi8>
  return
}

func.func @shift(%x: tensor<4xi32>, %m: tensor<1xi32>, %z: tensor<1xi32>) {
  %s = "tosa.const"() <{values = dense<63> : tensor<1xi8>}> : () -> tensor<1xi8>
  // expected-error @+1 {{has the shift 63, which must be from 2 to 62}}
  %0 = tosa.rescale %x, %m, %s, %z, %z {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true}
    : (tensor<4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<4xi32>
  return
}

func.func @layout(%x: tensor<2x3xi8>, %table: tensor<255xi8>) {
  %shape = tosa.const_shape {values = dense<[4, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  // expected-error @+1 {{cannot give 6 elements the shape [4, -1]}}
  %0 = tosa.reshape %x, %shape : (tensor<2x3xi8>, !tosa.shape<2>) -> tensor<4x?xi8>
  // expected-error @+1 {{needs each of its 2 dimensions once}}
  %1 = tosa.transpose %x {perms = array<i32: 1, 1>} : (tensor<2x3xi8>) -> tensor<3x3xi8>
  // expected-error @+1 {{needs a table of the type tensor<256xi8>}}
  %2 = tosa.table %x, %table : (tensor<2x3xi8>, tensor<255xi8>) -> tensor<2x3xi8>
  // expected-error @+1 {{needs an axis from 0 to below the rank}}
  %3 = tosa.reverse %x {axis = -1 : i32} : (tensor<2x3xi8>) -> tensor<2x3xi8>
  return
}

func.func @channels(%x: tensor<?xi8>, %m: tensor<0xi32>, %s: tensor<2xi8>, %z: tensor<1xi8>) {
  // expected-error @+1 {{needs a shift of the type tensor<0xi8>}}
  %0 = tosa.rescale %x, %m, %s, %z, %z
    {input_unsigned = false, output_unsigned = false, per_channel = true, rounding_mode = SINGLE_ROUND, scale32 = true}
    : (tensor<?xi8>, tensor<0xi32>, tensor<2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<?xi8>
  return
}
