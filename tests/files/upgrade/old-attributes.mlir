// test: opt
// In the generic form, attributes of releases before 22 have other names and kinds.
func.func @f(%m: vector<2x4xf32>, %v: vector<4xf32>, %i: index, %buffer: memref<4xf32>, %x: f32, %t: tensor<4xf32>) {
  // CHECK: vector.shuffle %arg1, %arg1[0, 7]
  %0 = "vector.shuffle"(%v, %v) <{mask = [0, 7]}> : (vector<4xf32>, vector<4xf32>) -> vector<2xf32>
  // CHECK: vector.transpose %arg0, [1, 0]
  %1 = "vector.transpose"(%m) <{transp = [1, 0]}> : (vector<2x4xf32>) -> vector<4x2xf32>
  // CHECK: vector.extract %arg0[1, 2]
  %2 = "vector.extract"(%m) <{position = [1, 2]}> : (vector<2x4xf32>) -> f32
  // CHECK: vector.constant_mask[3]
  %3 = "vector.constant_mask"() <{mask_dim_sizes = [3]}> : () -> vector<4xi1>
  // CHECK: vector.multi_reduction<add>, %arg0, %arg1[0]
  %4 = "vector.multi_reduction"(%m, %v) <{kind = #vector.kind<add>, reduction_dims = [0]}> : (vector<2x4xf32>, vector<4xf32>) -> vector<4xf32>
  // CHECK: vector.transfer_read %arg3[%arg2], %arg4 : memref<4xf32>, vector<4xf32>
  %5 = "vector.transfer_read"(%buffer, %i, %x) <{operand_segment_sizes = array<i32: 1, 1, 1, 0>, permutation_map = affine_map<(i) -> (i)>}> : (memref<4xf32>, index, f32) -> vector<4xf32>
  // CHECK: affine.delinearize_index %arg2 into(%arg2, %arg2)
  %6:2 = "affine.delinearize_index"(%i, %i, %i) : (index, index, index) -> (index, index)
  // CHECK: = 0 to %arg2 step 2 {
  "affine.for"(%i) ({
  ^bb0(%j: index):
    "affine.yield"() : () -> ()
  }) {lower_bound = affine_map<() -> (0)>, upper_bound = affine_map<()[n] -> (n)>, step = 2 : index} : (index) -> ()
  // CHECK: linalg.map
  %7 = "linalg.map"(%t, %t) ({
  ^bb0(%element: f32):
    "linalg.yield"(%element) : (f32) -> ()
  }) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}
