// Taken in order, a sum of ones stops at 256 in bf16.
// test: run -O2
func.func @sums(%terms: tensor<?xbf16>, %start: tensor<bf16>) -> (tensor<?xbf16>, tensor<bf16>) {
  %sums, %total = tm_tensor.scan dimension(0) inclusive(true) ins(%terms : tensor<?xbf16>) outs(%terms, %start : tensor<?xbf16>, tensor<bf16>) {
  ^bb0(%so_far: bf16, %term: bf16):
    %sum = arith.addf %so_far, %term : bf16
    tm_tensor.yield %sum : bf16
  } -> tensor<?xbf16>, tensor<bf16>
  return %sums, %total : tensor<?xbf16>, tensor<bf16>
}

func.func @main() {
  %ones = arith.constant dense<1.0> : tensor<3072xbf16>
  %start = arith.constant dense<7.0> : tensor<bf16>
  %terms = tensor.cast %ones : tensor<3072xbf16> to tensor<?xbf16>
  %sums, %total = call @sums(%terms, %start) : (tensor<?xbf16>, tensor<bf16>) -> (tensor<?xbf16>, tensor<bf16>)
  %at = arith.constant 1535 : index
  %middle = tensor.extract %sums[%at] : tensor<?xbf16>
  %wide_middle = arith.extf %middle : bf16 to f32
  vector.print %wide_middle : f32 // output: 1536
  %last = tensor.extract %total[] : tensor<bf16>
  %wide_last = arith.extf %last : bf16 to f32
  vector.print %wide_last : f32 // output: 3072
  return
}
