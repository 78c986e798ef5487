// test: opt --passes fold-sizes,add-checks,unify-sizes,canonicalize-generics,fuse-elementwise
#rows = affine_map<(i, j) -> (i, j)>

// The sizes are equal, so this is a copy.
// CHECK-LABEL: @same_size
// CHECK-NOT: linalg.generic
func.func @same_size(%x: tensor<?x8xf32>) -> tensor<?x8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?x8xf32>
  %empty = tensor.empty(%n) : tensor<?x8xf32>
  %y = linalg.generic {indexing_maps = [#rows], iterator_types = ["parallel", "parallel"]} outs(%empty : tensor<?x8xf32>) {
  ^bb0(%out: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %repeats = arith.cmpi eq, %n, %c1 : index
    %row = arith.select %repeats, %c0, %i : index
    %element = tensor.extract %x[%row, %j] : tensor<?x8xf32>
    linalg.yield %element : f32
  } -> tensor<?x8xf32>
  return %y : tensor<?x8xf32>
}

// The slice may repeat a row, so it cannot stand for the result.
// CHECK-LABEL: @other_size
// CHECK: is out of bounds
// CHECK: tensor.extract_slice
// CHECK: linalg.generic
// CHECK-NOT: tensor.extract
func.func @other_size(%x: tensor<?x8xf32>, %m: index) -> tensor<?x8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : tensor<?x8xf32>
  %empty = tensor.empty(%m) : tensor<?x8xf32>
  %y = linalg.generic {indexing_maps = [#rows], iterator_types = ["parallel", "parallel"]} outs(%empty : tensor<?x8xf32>) {
  ^bb0(%out: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %repeats = arith.cmpi eq, %n, %c1 : index
    %row = arith.select %repeats, %c0, %i : index
    %element = tensor.extract %x[%row, %j] : tensor<?x8xf32>
    linalg.yield %element : f32
  } -> tensor<?x8xf32>
  return %y : tensor<?x8xf32>
}

// The index is not affine, and its assertion runs once for each row.
// CHECK-LABEL: @from_data
// CHECK: scf.for
// CHECK: cf.assert
// CHECK: linalg.generic
// CHECK-NOT: cf.assert
// CHECK: tensor.extract
func.func @from_data(%table: tensor<9x8xf32>, %ids: tensor<4xindex>) -> tensor<4x8xf32> {
  %c9 = arith.constant 9 : index
  %empty = tensor.empty() : tensor<4x8xf32>
  %y = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>, #rows], iterator_types = ["parallel", "parallel"]}
      ins(%ids : tensor<4xindex>) outs(%empty : tensor<4x8xf32>) {
  ^bb0(%id: index, %out: f32):
    %j = linalg.index 1 : index
    %is_inside = arith.cmpi ult, %id, %c9 : index
    cf.assert %is_inside, "no such row"
    %element = tensor.extract %table[%id, %j] : tensor<9x8xf32>
    linalg.yield %element : f32
  } -> tensor<4x8xf32>
  return %y : tensor<4x8xf32>
}
