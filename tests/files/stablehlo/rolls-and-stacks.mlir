// Loops that roll a grid and carry a stack of columns, large enough to be split where the parts meet.
// test: run
func.func @main() {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %flat = stablehlo.iota dim = 0 : tensor<1200xi32>
  %grid = stablehlo.reshape %flat : (tensor<1200xi32>) -> tensor<30x40xi32>
  %pairs = stablehlo.reshape %flat : (tensor<1200xi32>) -> tensor<600x2xi32>
  %end:3 = stablehlo.while(%i = %zero, %g = %grid, %p = %pairs) : tensor<i32>, tensor<30x40xi32>, tensor<600x2xi32>
  cond {
    %trips = stablehlo.constant dense<3> : tensor<i32>
    %more = stablehlo.compare LT, %i, %trips, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %bottom = stablehlo.slice %g [29:30, 0:40] : (tensor<30x40xi32>) -> tensor<1x40xi32>
    %above = stablehlo.slice %g [0:29, 0:40] : (tensor<30x40xi32>) -> tensor<29x40xi32>
    %down = stablehlo.concatenate %bottom, %above, dim = 0 : (tensor<1x40xi32>, tensor<29x40xi32>) -> tensor<30x40xi32>
    %edge = stablehlo.slice %g [0:30, 0:1] : (tensor<30x40xi32>) -> tensor<30x1xi32>
    %beside = stablehlo.slice %g [0:30, 1:40] : (tensor<30x40xi32>) -> tensor<30x39xi32>
    %left = stablehlo.concatenate %beside, %edge, dim = 1 : (tensor<30x39xi32>, tensor<30x1xi32>) -> tensor<30x40xi32>
    %next_g = stablehlo.add %down, %left : tensor<30x40xi32>

    // (a, b) becomes (a + b, b + a + b).
    %a = stablehlo.slice %p [0:600, 0:1] : (tensor<600x2xi32>) -> tensor<600x1xi32>
    %b = stablehlo.slice %p [0:600, 1:2] : (tensor<600x2xi32>) -> tensor<600x1xi32>
    %sum = stablehlo.add %a, %b : tensor<600x1xi32>
    %step = stablehlo.concatenate %b, %sum, dim = 1 : (tensor<600x1xi32>, tensor<600x1xi32>) -> tensor<600x2xi32>
    %next_p = stablehlo.add %p, %step : tensor<600x2xi32>

    %one = stablehlo.constant dense<1> : tensor<i32>
    %j = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %j, %next_g, %next_p : tensor<i32>, tensor<30x40xi32>, tensor<600x2xi32>
  }
  %corners = stablehlo.slice %end#1 [0:30:29, 0:40:39] : (tensor<30x40xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %corners, dense<[[7932, 7964], [8812, 8844]]> : tensor<2x2xi32>
  %ends = stablehlo.slice %end#2 [0:600:599, 0:2] : (tensor<600x2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %ends, dense<[[8, 13], [15582, 25171]]> : tensor<2x2xi32>
  return
}
