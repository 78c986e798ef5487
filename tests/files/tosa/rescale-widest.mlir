// Without a sign, or less a zero point, the widest inputs have one bit more, and the rounded product needs all 64.
// This file is not valid in MLIR 22.
// test: run
func.func private @print(%t: tensor<2xi32>) {
  %first = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %v = vector.transfer_read %t[%first], %pad : tensor<2xi32>, vector<2xi32>
  vector.print %v : vector<2xi32>
  return
}

func.func @main() {
  %zero = arith.constant dense<0> : tensor<1xi32>

  %x0 = arith.constant dense<[-1, 5]> : tensor<2xi32>
  %m0 = arith.constant dense<2147483647> : tensor<1xi32>
  %s0 = arith.constant dense<62> : tensor<1xi8>
  %z0 = arith.constant dense<0> : tensor<1xi32>
  %r0 = tosa.rescale %x0, %m0, %s0, %z0, %zero
    {input_unsigned = true, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true}
    : (tensor<2xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  call @print(%r0) : (tensor<2xi32>) -> () // output: ( 2, 0 )

  %x1 = arith.constant dense<[2147483647, 5]> : tensor<2xi32>
  %m1 = arith.constant dense<2147483647> : tensor<1xi32>
  %s1 = arith.constant dense<40> : tensor<1xi8>
  %z1 = arith.constant dense<-2147483648> : tensor<1xi32>
  %r1 = tosa.rescale %x1, %m1, %s1, %z1, %zero
    {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = DOUBLE_ROUND, scale32 = true}
    : (tensor<2xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  call @print(%r1) : (tensor<2xi32>) -> () // output: ( 8388608, 4194304 )

  %x2 = arith.constant dense<[-2147483648, 2147483647]> : tensor<2xi32>
  %m2 = arith.constant dense<2147483647> : tensor<1xi32>
  %s2 = arith.constant dense<40> : tensor<1xi8>
  %z2 = arith.constant dense<2147483647> : tensor<1xi32>
  %r2 = tosa.rescale %x2, %m2, %s2, %z2, %zero
    {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = DOUBLE_ROUND, scale32 = true}
    : (tensor<2xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  call @print(%r2) : (tensor<2xi32>) -> () // output: ( -8388608, 0 )

  %x3 = arith.constant dense<[-1, 5]> : tensor<2xi48>
  %m3 = arith.constant dense<32767> : tensor<1xi16>
  %s3 = arith.constant dense<62> : tensor<1xi8>
  %z3 = arith.constant dense<0> : tensor<1xi48>
  %r3 = tosa.rescale %x3, %m3, %s3, %z3, %zero
    {input_unsigned = true, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = false}
    : (tensor<2xi48>, tensor<1xi16>, tensor<1xi8>, tensor<1xi48>, tensor<1xi32>) -> tensor<2xi32>
  call @print(%r3) : (tensor<2xi32>) -> () // output: ( 2, 0 )
  return
}
