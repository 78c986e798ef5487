// test: run
// output: 31
// stderr: no such row
// exit: 1
func.func private @embed(%table: tensor<?x32xi32>, %ids: tensor<2xindex>) -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c31 = arith.constant 31 : index
  %rows = tensor.dim %table, %c0 : tensor<?x32xi32>
  %empty = tensor.empty() : tensor<2x32xi32>
  %found = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%ids : tensor<2xindex>) outs(%empty : tensor<2x32xi32>) {
  ^bb0(%id: index, %out: i32):
    %j = linalg.index 1 : index
    %is_inside = arith.cmpi ult, %id, %rows : index
    cf.assert %is_inside, "no such row"
    %element = tensor.extract %table[%id, %j] : tensor<?x32xi32>
    linalg.yield %element : i32
  } -> tensor<2x32xi32>
  %last = tensor.extract %found[%c0, %c31] : tensor<2x32xi32>
  return %last : i32
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %table = tensor.generate %c3 {
  ^bb0(%i: index, %j: index):
    %product = arith.muli %i, %j : index
    %element = arith.index_cast %product : index to i32
    tensor.yield %element : i32
  } : tensor<?x32xi32>
  %good = arith.constant dense<[1, 2]> : tensor<2xindex>
  %bad = arith.constant dense<[1, 3]> : tensor<2xindex>
  %a = func.call @embed(%table, %good) : (tensor<?x32xi32>, tensor<2xindex>) -> i32
  vector.print %a : i32
  %b = func.call @embed(%table, %bad) : (tensor<?x32xi32>, tensor<2xindex>) -> i32
  vector.print %b : i32
  return
}
