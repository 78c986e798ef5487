// test: build --emit llvm-ir --target aarch64-linux-gnu
// Fusion gives each reader its own copy of a product. No copy may become a fused multiply-add.
// CHECK-NOT: @llvm.fma
#each = affine_map<(i, j) -> (i, j)>
#flipped = affine_map<(i, j) -> (j, i)>
#row = affine_map<(i, j) -> (i)>

func.func @one_op_reads_it_twice(%x: tensor<32x32xf32>, %y: tensor<32x32xf32>, %start: tensor<32xf32>)
    -> (tensor<32xf32>, tensor<32xf32>) {
  %empty = tensor.empty() : tensor<32x32xf32>
  %product = linalg.mul ins(%x, %y : tensor<32x32xf32>, tensor<32x32xf32>) outs(%empty : tensor<32x32xf32>) -> tensor<32x32xf32>
  %sums:2 = linalg.generic {indexing_maps = [#each, #flipped, #row, #row], iterator_types = ["parallel", "reduction"]}
      ins(%product, %product : tensor<32x32xf32>, tensor<32x32xf32>) outs(%start, %start : tensor<32xf32>, tensor<32xf32>) {
  ^bb0(%a: f32, %b: f32, %rows: f32, %columns: f32):
    %0 = arith.addf %rows, %a : f32
    %1 = arith.addf %columns, %b : f32
    linalg.yield %0, %1 : f32, f32
  } -> (tensor<32xf32>, tensor<32xf32>)
  return %sums#0, %sums#1 : tensor<32xf32>, tensor<32xf32>
}

func.func @folding_uncovers_it(%x: tensor<32x32xf32>, %scale: f32, %start: tensor<32xf32>) -> (tensor<32xf32>, tensor<32xf32>) {
  %ones = arith.constant dense<1.0> : tensor<32x32xf32>
  %empty = tensor.empty() : tensor<32x32xf32>
  %product = linalg.map ins(%x, %ones : tensor<32x32xf32>, tensor<32x32xf32>) outs(%empty : tensor<32x32xf32>)
    (%a: f32, %one: f32, %out: f32) {
      %0 = arith.mulf %a, %scale : f32
      %1 = arith.mulf %0, %one : f32
      linalg.yield %1 : f32
    }
  %sum = linalg.reduce { arith.addf } ins(%product : tensor<32x32xf32>) outs(%start : tensor<32xf32>) dimensions = [1]
  %max = linalg.reduce { arith.maximumf } ins(%product : tensor<32x32xf32>) outs(%start : tensor<32xf32>) dimensions = [1]
  return %sum, %max : tensor<32xf32>, tensor<32xf32>
}
