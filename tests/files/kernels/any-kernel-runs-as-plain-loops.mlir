// test: run
// No fast emitter takes a kernel that fusion did not make. This one has a pad that also crops, a fill, a sum and an epilogue.
// output: ( 22, 6, 10, 28 )
func.func @main() {
  %x = arith.constant dense<[1.0, 2.0, 3.0, 11.0, 5.0]> : tensor<5xf32>
  %window = arith.constant dense<[1.0, 1.0]> : tensor<2xf32>
  %out = tensor.empty() : tensor<4xf32>
  %result = mlirc.kernel window ins(%x, %window : tensor<5xf32>, tensor<2xf32>) outs(%out : tensor<4xf32>) {
  ^bb0(%source: tensor<5xf32>, %weights: tensor<2xf32>, %unused: tensor<4xf32>):
    %ten = arith.constant 10.0 : f32
    %zero = arith.constant 0.0 : f32
    %padded = tensor.pad %source low[1] high[-1] {
    ^bb0(%i: index):
      tensor.yield %ten : f32
    } : tensor<5xf32> to tensor<5xf32>
    %empty = tensor.empty() : tensor<4xf32>
    %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
    %sums = linalg.conv_1d ins(%padded, %weights : tensor<5xf32>, tensor<2xf32>) outs(%start : tensor<4xf32>) -> tensor<4xf32>
    %doubled = linalg.add ins(%sums, %sums : tensor<4xf32>, tensor<4xf32>) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
    mlirc.yield %doubled : tensor<4xf32>
  } -> tensor<4xf32>
  %first = arith.constant 0 : index
  %none = arith.constant 0.0 : f32
  %values = vector.transfer_read %result[%first], %none : tensor<4xf32>, vector<4xf32>
  vector.print %values : vector<4xf32>
  return
}
