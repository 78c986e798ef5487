func.func private @double(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = arith.addf %x, %x : tensor<?xf32>
  return %y : tensor<?xf32>
}

func.func @twice(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = func.call @double(%x) : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

func.func @pick(%x: tensor<3xi64>, %at: index) -> i64 {
  %element = tensor.extract %x[%at] : tensor<3xi64>
  return %element : i64
}

// Large enough for threads.
func.func @corner(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %last = arith.constant 199 : index
  %a = tensor.splat %x : tensor<200x200xf32>
  %c = tensor.splat %zero : tensor<200x200xf32>
  %d = linalg.matmul ins(%a, %a : tensor<200x200xf32>, tensor<200x200xf32>) outs(%c : tensor<200x200xf32>) -> tensor<200x200xf32>
  %corner = tensor.extract %d[%last, %last] : tensor<200x200xf32>
  return %corner : f32
}
