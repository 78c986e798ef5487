// test: run -O2 --remarks
// stderr: along the rows of the image
// A row of 19 ends in a masked vector. Each output is 6 times its filter's weight, times its column plus one.
// output: ( 6, 12, 18, 24, 30, 36, 42, 48, 54, 60, 66, 72, 78, 84, 90, 96, 102, 108, 114 )
// output: ( 12, 24, 36, 48, 60, 72, 84, 96, 108, 120, 132, 144, 156, 168, 180, 192, 204, 216, 228 )
func.func @convolve(%x: tensor<1x2x21xf32>, %w: tensor<2x2x3xf32>) -> tensor<1x2x19xf32> attributes {no_inline} {
  %zeros = arith.constant dense<0.0> : tensor<1x2x19xf32>
  %y = linalg.conv_1d_ncw_fcw ins(%x, %w : tensor<1x2x21xf32>, tensor<2x2x3xf32>) outs(%zeros : tensor<1x2x19xf32>) -> tensor<1x2x19xf32>
  return %y : tensor<1x2x19xf32>
}

func.func @main() {
  %x = tensor.generate {
  ^bb0(%n: index, %c: index, %i: index):
    %int = arith.index_cast %i : index to i32
    %float = arith.sitofp %int : i32 to f32
    tensor.yield %float : f32
  } : tensor<1x2x21xf32>
  %w = arith.constant dense<[[[1.0, 1.0, 1.0], [1.0, 1.0, 1.0]], [[2.0, 2.0, 2.0], [2.0, 2.0, 2.0]]]> : tensor<2x2x3xf32>
  %y = call @convolve(%x, %w) : (tensor<1x2x21xf32>, tensor<2x2x3xf32>) -> tensor<1x2x19xf32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %first = vector.transfer_read %y[%c0, %c0, %c0], %zero : tensor<1x2x19xf32>, vector<19xf32>
  %second = vector.transfer_read %y[%c0, %c1, %c0], %zero : tensor<1x2x19xf32>, vector<19xf32>
  vector.print %first : vector<19xf32>
  vector.print %second : vector<19xf32>
  return
}
