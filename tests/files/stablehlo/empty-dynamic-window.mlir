// An empty input that is padded, then an empty window of dynamic size and of static size.
// test: run
// output: tensor<1x1x2xf32>
// output: [[[0.000000, 0.000000]]]
// output: tensor<1x1x4xf32>
// output: [[[0.000000, 0.000000, 0.000000, 0.000000]]]
// output: tensor<1x1x4xf32>
// output: [[[0.000000, 0.000000, 0.000000, 0.000000]]]
func.func @f(%x: tensor<1x1x?xf32>, %w: tensor<1x1x?xf32>) -> tensor<1x1x?xf32> {
 %r = stablehlo.convolution(%x,%w) dim_numbers=[b,f,0]x[o,i,0]->[b,f,0], window={pad=[[1,1]], lhs_dilate=[2], rhs_dilate=[3]} {batch_group_count=1:i64, feature_group_count=1:i64} : (tensor<1x1x?xf32>,tensor<1x1x?xf32>)->tensor<1x1x?xf32>
 return %r : tensor<1x1x?xf32>
}
func.func @main() -> (tensor<1x1x?xf32>,tensor<1x1x?xf32>,tensor<1x1x?xf32>) {
 %c0 = arith.constant 0 : index
 %c1 = arith.constant 1 : index
 %o = arith.constant 1.0 : f32
 %e = tensor.splat %o[%c0] : tensor<1x1x?xf32>
 %w = tensor.splat %o[%c1] : tensor<1x1x?xf32>
 %a = call @f(%e,%w) : (tensor<1x1x?xf32>,tensor<1x1x?xf32>)->tensor<1x1x?xf32>
 %b = call @f(%w,%e) : (tensor<1x1x?xf32>,tensor<1x1x?xf32>)->tensor<1x1x?xf32>
 %ws = stablehlo.constant dense<1.0> : tensor<1x1x1xf32>
 %es = stablehlo.constant dense<> : tensor<1x1x0xf32>
 %c = stablehlo.convolution(%ws,%es) dim_numbers=[b,f,0]x[o,i,0]->[b,f,0], window={pad=[[1,1]], lhs_dilate=[2], rhs_dilate=[3]} {batch_group_count=1:i64, feature_group_count=1:i64} : (tensor<1x1x1xf32>,tensor<1x1x0xf32>)->tensor<1x1x?xf32>
 return %a,%b,%c : tensor<1x1x?xf32>,tensor<1x1x?xf32>,tensor<1x1x?xf32>
}
