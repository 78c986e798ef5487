// test: run
// An infinite element reaches only the sums that hold it. An infinite weight times a skipped zero is still NaN.
// output: ( 10, 102, 20, 203, 30 )
// output: ( 10, 102, 20, inf, inf )
// output: ( -1, inf, -1, inf, -1 )
func.func private @show(%x: tensor<3xf32>, %w: tensor<3xf32>) attributes {no_inline} {
  %gaps = arith.constant dense<0.0> : tensor<7xf32>
  %zeros = arith.constant dense<0.0> : tensor<5xf32>
  %spread = tensor.insert_slice %x into %gaps[1] [3] [2] : tensor<3xf32> into tensor<7xf32>
  %y = linalg.conv_1d ins(%spread, %w : tensor<7xf32>, tensor<3xf32>) outs(%zeros : tensor<5xf32>) -> tensor<5xf32>
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %all = vector.transfer_read %y[%c0], %zero : tensor<5xf32>, vector<5xf32>
  %is_nan = arith.cmpf uno, %all, %all : vector<5xf32>
  %marks = arith.constant dense<-1.0> : vector<5xf32>
  %shown = arith.select %is_nan, %marks, %all : vector<5xi1>, vector<5xf32>
  vector.print %shown : vector<5xf32>
  return
}

func.func @main() {
  %x = arith.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
  %w = arith.constant dense<[100.0, 10.0, 1.0]> : tensor<3xf32>
  %infinite_x = arith.constant dense<[1.0, 2.0, 0x7F800000]> : tensor<3xf32>
  %infinite_w = arith.constant dense<[0x7F800000, 10.0, 1.0]> : tensor<3xf32>
  call @show(%x, %w) : (tensor<3xf32>, tensor<3xf32>) -> ()
  call @show(%infinite_x, %w) : (tensor<3xf32>, tensor<3xf32>) -> ()
  call @show(%x, %infinite_w) : (tensor<3xf32>, tensor<3xf32>) -> ()
  return
}
