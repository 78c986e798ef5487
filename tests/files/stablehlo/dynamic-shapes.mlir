// test: run
// exit: 1
// stderr: expected an even length, found 3
func.func private @halves(%x: tensor<?xi32>) -> tensor<2x?xi32> {
  %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xi32>) -> tensor<i32>
  %two = stablehlo.constant dense<2> : tensor<i32>
  %half = stablehlo.divide %n, %two : tensor<i32>
  %twice = stablehlo.add %half, %half : tensor<i32>
  %is_even = stablehlo.compare EQ, %twice, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
  stablehlo.custom_call @shape_assertion(%is_even, %n) {error_message = "expected an even length, found {0}", has_side_effect = true} : (tensor<i1>, tensor<i32>) -> ()
  %rows = stablehlo.constant dense<2> : tensor<1xi32>
  %columns = stablehlo.reshape %half : (tensor<i32>) -> tensor<1xi32>
  %shape = stablehlo.concatenate %rows, %columns, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %y = stablehlo.dynamic_reshape %x, %shape : (tensor<?xi32>, tensor<2xi32>) -> tensor<2x?xi32>
  return %y : tensor<2x?xi32>
}

func.func @main() {
  %four = stablehlo.constant dense<4> : tensor<1xi32>
  %even = stablehlo.dynamic_iota %four, dim = 0 : (tensor<1xi32>) -> tensor<?xi32>
  %split = call @halves(%even) : (tensor<?xi32>) -> tensor<2x?xi32>
  %known = tensor.cast %split : tensor<2x?xi32> to tensor<2x2xi32>
  check.expect_eq_const %known, dense<[[0, 1], [2, 3]]> : tensor<2x2xi32>
  %three = stablehlo.constant dense<3> : tensor<1xi32>
  %odd = stablehlo.dynamic_iota %three, dim = 0 : (tensor<1xi32>) -> tensor<?xi32>
  %never = call @halves(%odd) : (tensor<?xi32>) -> tensor<2x?xi32>
  return
}
