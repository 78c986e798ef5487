// test: run
// test: run -O2 --cpu native
// test: run -O2 --strict-fp
// Queries of zero give equal weights, so each result is the mean of the values that are not masked.
!rows = tensor<?x2xf32>
!scores = tensor<?x?xf32>

func.func private @last_of_causal(%rows: index, %keys: index, %last_value: f32, %unit: f32) attributes {no_inline} {
  %zero = arith.constant 0.0 : f32
  %masked = arith.constant 0xFF800000 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %q = tensor.splat %zero[%rows] : !rows
  %k = tensor.generate %keys {
  ^bb0(%depth: index, %key: index):
    %number = arith.index_cast %key : index to i32
    %float = arith.sitofp %number : i32 to f32
    tensor.yield %float : f32
  } : tensor<2x?xf32>
  %last_key = arith.subi %keys, %c1 : index
  %v = tensor.generate %keys {
  ^bb0(%key: index, %column: index):
    %is_last = arith.cmpi eq, %key, %last_key : index
    %number = arith.index_cast %key : index to i32
    %float = arith.sitofp %number : i32 to f32
    %value = arith.select %is_last, %last_value, %float : f32
    %scaled = arith.mulf %value, %unit : f32
    tensor.yield %scaled : f32
  } : !rows
  %empty = tensor.empty(%rows, %keys) : !scores
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !scores) -> !scores
  %scores = linalg.matmul ins(%q, %k : !rows, tensor<2x?xf32>) outs(%zeros : !scores) -> !scores
  %logits = linalg.map ins(%scores : !scores) outs(%empty : !scores) (%score: f32, %old: f32) {
    %row = linalg.index 0 : index
    %key = linalg.index 1 : index
    %is_seen = arith.cmpi sle, %key, %row : index
    %logit = arith.select %is_seen, %score, %masked : f32
    linalg.yield %logit : f32
  }
  %weights = linalg.softmax dimension(1) ins(%logits : !scores) outs(%empty : !scores) -> !scores
  %room = tensor.empty(%rows) : !rows
  %start = linalg.fill ins(%zero : f32) outs(%room : !rows) -> !rows
  %result = linalg.matmul ins(%weights, %v : !scores, !rows) outs(%start : !rows) -> !rows
  %last_row = arith.subi %rows, %c1 : index
  %mean = tensor.extract %result[%last_row, %c0] : !rows
  %is_nan = math.isnan %mean : f32
  %nan_mark = arith.constant -1.0 : f32
  %shown = arith.select %is_nan, %nan_mark, %mean : f32
  vector.print %shown : f32
  return
}

func.func @main() {
  %none = arith.constant 0 : index
  %one = arith.constant 1 : index
  %rows = arith.constant 128 : index
  %keys = arith.constant 400 : index
  %finite = arith.constant 7.0 : f32
  %infinite = arith.constant 0x7F800000 : f32
  %plain = arith.constant 1.0 : f32
  %huge = arith.constant 4.0e35 : f32
  // The values add up to more than an f32 holds, but their mean does not.
  // output: 2.54e+37
  call @last_of_causal(%rows, %keys, %finite, %huge) : (index, index, f32, f32) -> ()
  // output: 63.5
  call @last_of_causal(%rows, %keys, %finite, %plain) : (index, index, f32, f32) -> ()
  // output: 7
  call @last_of_causal(%one, %one, %finite, %plain) : (index, index, f32, f32) -> ()
  // A sum of no terms.
  // output: 0
  call @last_of_causal(%rows, %none, %finite, %plain) : (index, index, f32, f32) -> ()
  // output: 0
  call @last_of_causal(%one, %none, %finite, %plain) : (index, index, f32, f32) -> ()
  // A masked infinity has a weight of 0, which gives NaN.
  // output: -1
  call @last_of_causal(%rows, %keys, %infinite, %plain) : (index, index, f32, f32) -> ()
  // output: -1
  call @last_of_causal(%one, %keys, %infinite, %plain) : (index, index, f32, f32) -> ()
  return
}
