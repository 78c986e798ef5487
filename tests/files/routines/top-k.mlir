// Top-k gives ties to the lower index, and finds elements that come late in a line that it does not sort.
// test: run
func.func @greater(%a: tensor<f32>, %b: tensor<f32>, %i: tensor<i32>, %j: tensor<i32>) -> tensor<i1> {
  %first = stablehlo.compare GT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
  // As JAX writes it.
  stablehlo.return %first : tensor<i1>
}

func.func @main() {
  %at = stablehlo.iota dim = 0 : tensor<101xi32>
  %period = stablehlo.constant dense<50> : tensor<101xi32>
  %saw = stablehlo.remainder %at, %period : tensor<101xi32>
  %x = stablehlo.convert %saw : (tensor<101xi32>) -> tensor<101xf32>
  %values, %indices = chlo.top_k(%x, k = 3) : tensor<101xf32> -> (tensor<3xf32>, tensor<3xi32>)
  check.expect_eq_const %values, dense<[49.0, 49.0, 48.0]> : tensor<3xf32>
  check.expect_eq_const %indices, dense<[49, 99, 48]> : tensor<3xi32>
  %last:2 = chlo.top_k(%at, k = 1) : tensor<101xi32> -> (tensor<1xi32>, tensor<1xi32>)
  check.expect_eq_const %last#1, dense<100> : tensor<1xi32>

  %least = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %none = stablehlo.constant dense<-1> : tensor<i32>
  %rough:2 = stablehlo.custom_call @ApproxTopK(%x, %at, %least, %none)
      {called_computations = [@greater], mhlo.backend_config = {reduction_dim = 0 : i64, top_k = 3 : i64}}
      : (tensor<101xf32>, tensor<101xi32>, tensor<f32>, tensor<i32>) -> (tensor<3xf32>, tensor<3xi32>)
  check.expect_eq %rough#1, %indices : tensor<3xi32>
  return
}
