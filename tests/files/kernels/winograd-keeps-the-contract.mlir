// test: run
// Counts the outputs that are wrong, and those that are not finite. A finite output is right if it is within
// 2^-22 of the sum, over the channels, of the window's magnitudes times the filter's largest magnitude.

// Ordinary numbers.
// output: 0
// output: 0
// An infinity, then a NaN, in one pixel: each reaches nine pixels of 17 filters, and no others.
// output: 0
// output: 153
// output: 0
// output: 153
// Two numbers whose difference overflows, though no sum does.
// output: 0
// output: 0
// An infinite weight reaches the 63 pixels of one filter.
// output: 0
// output: 63
!image = tensor<1x18x9x11xf32>
!weights = tensor<17x18x3x3xf32>
!result = tensor<1x17x7x9xf32>
!wide = tensor<1x17x7x9xf64>
#image = affine_map<(n, f, y, x, c, i, j) -> (n, c, y + i, x + j)>
#weights = affine_map<(n, f, y, x, c, i, j) -> (f, c, i, j)>
#result = affine_map<(n, f, y, x, c, i, j) -> (n, f, y, x)>
#same = affine_map<(n, f, y, x) -> (n, f, y, x)>
#total = affine_map<(n, f, y, x) -> ()>

func.func private @noise(%a: index, %b: index, %c: index, %d: index) -> f32 {
  %mixed = affine.apply affine_map<(a, b, c, d) -> (a * 1009 + b * 101 + c * 13 + d)>(%a, %b, %c, %d)
  %int = arith.index_cast %mixed : index to i32
  %float = arith.sitofp %int : i32 to f32
  %sine = math.sin %float : f32
  %quarter = arith.constant 0.25 : f32
  %r = arith.mulf %sine, %quarter : f32
  return %r : f32
}

func.func @check(%x: !image, %w: !weights) attributes {no_inline} {
  %zeros = arith.constant dense<0.0> : !result
  %found = linalg.conv_2d_nchw_fchw ins(%x, %w : !image, !weights) outs(%zeros : !result) -> !result
  %wide_zeros = arith.constant dense<0.0> : !wide
  %exact, %bound = linalg.generic {indexing_maps = [#image, #weights, #result, #result],
      iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]}
      ins(%x, %w : !image, !weights) outs(%wide_zeros, %wide_zeros : !wide, !wide) {
  ^bb0(%pixel: f32, %weight: f32, %sum: f64, %room: f64):
    %a = arith.extf %pixel : f32 to f64
    %b = arith.extf %weight : f32 to f64
    %product = arith.mulf %a, %b : f64
    %next = arith.addf %sum, %product : f64
    %size = math.absf %a : f64
    %unit = arith.constant 5.96e-8 : f64
    %share = arith.mulf %size, %unit : f64
    %more = arith.addf %room, %share : f64
    linalg.yield %next, %more : f64, f64
  } -> (!wide, !wide)
  %none = arith.constant dense<0> : tensor<i32>
  %counts:2 = linalg.generic {indexing_maps = [#same, #same, #same, #total, #total],
      iterator_types = ["reduction", "reduction", "reduction", "reduction"]}
      ins(%found, %exact, %bound : !result, !wide, !wide) outs(%none, %none : tensor<i32>, tensor<i32>) {
  ^bb0(%narrow: f32, %wanted: f64, %room: f64, %wrong: i32, %special: i32):
    %value = arith.extf %narrow : f32 to f64
    %difference = arith.subf %value, %wanted : f64
    %error = math.absf %difference : f64
    %is_far = arith.cmpf ugt, %error, %room : f64
    %differs = arith.cmpf one, %value, %wanted : f64
    %is_nan = math.isnan %value : f64
    %wants_nan = math.isnan %wanted : f64
    %one_is_nan = arith.xori %is_nan, %wants_nan : i1
    %is_unlike = arith.ori %differs, %one_is_nan : i1
    %is_finite = math.isfinite %wanted : f64
    %is_wrong = arith.select %is_finite, %is_far, %is_unlike : i1
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %a = arith.select %is_wrong, %c1, %c0 : i32
    %b = arith.select %is_finite, %c0, %c1 : i32
    %next_wrong = arith.addi %wrong, %a : i32
    %next_special = arith.addi %special, %b : i32
    linalg.yield %next_wrong, %next_special : i32, i32
  } -> (tensor<i32>, tensor<i32>)
  %wrong = tensor.extract %counts#0[] : tensor<i32>
  %special = tensor.extract %counts#1[] : tensor<i32>
  vector.print %wrong : i32
  vector.print %special : i32
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %x = tensor.generate {
  ^bb0(%a: index, %b: index, %c: index, %d: index):
    %r = func.call @noise(%d, %b, %c, %a) : (index, index, index, index) -> f32
    tensor.yield %r : f32
  } : !image
  %w = tensor.generate {
  ^bb0(%a: index, %b: index, %c: index, %d: index):
    %r = func.call @noise(%a, %b, %c, %d) : (index, index, index, index) -> f32
    tensor.yield %r : f32
  } : !weights
  call @check(%x, %w) : (!image, !weights) -> ()

  %infinity = arith.constant 0x7F800000 : f32
  %nan = arith.constant 0x7FC00000 : f32
  %with_infinity = tensor.insert %infinity into %x[%c0, %c2, %c4, %c4] : !image
  call @check(%with_infinity, %w) : (!image, !weights) -> ()
  %with_nan = tensor.insert %nan into %x[%c0, %c2, %c4, %c4] : !image
  call @check(%with_nan, %w) : (!image, !weights) -> ()

  %high = arith.constant 3.0e38 : f32
  %low = arith.constant -3.0e38 : f32
  %with_high = tensor.insert %high into %x[%c0, %c2, %c4, %c2] : !image
  %with_both = tensor.insert %low into %with_high[%c0, %c2, %c4, %c4] : !image
  call @check(%with_both, %w) : (!image, !weights) -> ()

  %infinite_weight = tensor.insert %infinity into %w[%c4, %c2, %c0, %c2] : !weights
  call @check(%x, %infinite_weight) : (!image, !weights) -> ()
  return
}
