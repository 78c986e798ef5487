// A loop that stacks its values, and cannot compute the next in place of the last.
// test: run
func.func @main() {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %start = stablehlo.iota dim = 0 : tensor<600xi32>
  %blank = stablehlo.constant dense<0> : tensor<11x600xi32>
  %end:3 = stablehlo.while(%i = %zero, %x = %start, %rows = %blank) : tensor<i32>, tensor<600xi32>, tensor<11x600xi32>
  cond {
    %trips = stablehlo.constant dense<11> : tensor<i32>
    %more = stablehlo.compare LT, %i, %trips, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.reverse %x, dims = [0] : tensor<600xi32>
    %row = stablehlo.reshape %x : (tensor<600xi32>) -> tensor<1x600xi32>
    %stacked = stablehlo.dynamic_update_slice %rows, %row, %i, %zero : (tensor<11x600xi32>, tensor<1x600xi32>, tensor<i32>, tensor<i32>) -> tensor<11x600xi32>
    %one = stablehlo.constant dense<1> : tensor<i32>
    %j = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %j, %next, %stacked : tensor<i32>, tensor<600xi32>, tensor<11x600xi32>
  }
  check.expect_eq_const %end#0, dense<11> : tensor<i32>
  %head = stablehlo.slice %end#1 [0:2] : (tensor<600xi32>) -> tensor<2xi32>
  check.expect_eq_const %head, dense<[599, 598]> : tensor<2xi32>
  %corner = stablehlo.slice %end#2 [8:11, 0:2] : (tensor<11x600xi32>) -> tensor<3x2xi32>
  check.expect_eq_const %corner, dense<[[0, 1], [599, 598], [0, 1]]> : tensor<3x2xi32>
  return
}
