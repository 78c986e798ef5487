// An index out of range takes the last branch. Tuples, annotations and composites change nothing.
// test: run
sdy.mesh @mesh = <["x"=1]>
func.func private @double(%x: tensor<2xi32>) -> tensor<2xi32> {
  %y = stablehlo.add %x, %x : tensor<2xi32>
  return %y : tensor<2xi32>
}

func.func @main() {
  %x = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %index = stablehlo.constant dense<-1> : tensor<i32>
  %pair = stablehlo.tuple %index, %x : tuple<tensor<i32>, tensor<2xi32>>
  %which = stablehlo.get_tuple_element %pair[0] : (tuple<tensor<i32>, tensor<2xi32>>) -> tensor<i32>
  %chosen = "stablehlo.case"(%which) ({
    stablehlo.return %x : tensor<2xi32>
  }, {
    %negated = stablehlo.negate %x : tensor<2xi32>
    stablehlo.return %negated : tensor<2xi32>
  }, {
    %doubled = stablehlo.composite "test.double" %x {decomposition = @double} : (tensor<2xi32>) -> tensor<2xi32>
    stablehlo.return %doubled : tensor<2xi32>
  }) : (tensor<i32>) -> tensor<2xi32>
  %placed = sdy.sharding_constraint %chosen <@mesh, [{"x"}]> : tensor<2xi32>
  %moved = sdy.reshard %placed <@mesh, [{}]> : tensor<2xi32>
  sdy.sharding_group %moved group_id = 0 : tensor<2xi32>
  check.expect_eq_const %moved, dense<[2, 4]> : tensor<2xi32>
  return
}
