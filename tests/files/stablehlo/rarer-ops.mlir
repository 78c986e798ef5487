// The ops that JAX seldom writes.
// test: run
func.func @main() {
  %m = stablehlo.constant dense<[[1.0, 2.0], [3.0, 6.0]]> : tensor<2x2xf32>
  %v = stablehlo.constant dense<[5.0, 7.0]> : tensor<2xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %shape = stablehlo.constant dense<[2, 2]> : tensor<2xi32>
  %zeros = stablehlo.constant dense<[0, 0]> : tensor<2xi32>
  %ones = stablehlo.constant dense<[1, 1]> : tensor<2xi32>
  %corner = stablehlo.constant dense<[1, 0]> : tensor<2xi32>
  %row = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %broadcast = "stablehlo.broadcast"(%v) {broadcast_sizes = array<i64: 2>} : (tensor<2xf32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %broadcast, dense<[[5.0, 7.0], [5.0, 7.0]]> : tensor<2x2xf32>
  %broadcast_in_dim = "stablehlo.broadcast_in_dim"(%v) {broadcast_dimensions = array<i64: 0>} : (tensor<2xf32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %broadcast_in_dim, dense<[[5.0, 5.0], [7.0, 7.0]]> : tensor<2x2xf32>
  %dynamic_broadcast_in_dim = "stablehlo.dynamic_broadcast_in_dim"(%v, %shape) {broadcast_dimensions = array<i64: 1>} : (tensor<2xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %dynamic_broadcast_in_dim, dense<[[5.0, 7.0], [5.0, 7.0]]> : tensor<2x2xf32>
  %real_dynamic_slice = "stablehlo.real_dynamic_slice"(%m, %corner, %shape, %ones) : (tensor<2x2xf32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<1x2xf32>
  check.expect_almost_eq_const %real_dynamic_slice, dense<[[3.0, 6.0]]> : tensor<1x2xf32>
  %dynamic_pad = "stablehlo.dynamic_pad"(%m, %zero, %corner, %zeros, %zeros) : (tensor<2x2xf32>, tensor<f32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<3x2xf32>
  check.expect_almost_eq_const %dynamic_pad, dense<[[0.0, 0.0], [1.0, 2.0], [3.0, 6.0]]> : tensor<3x2xf32>
  %dynamic_gather = "stablehlo.dynamic_gather"(%m, %corner, %row) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>} : (tensor<2x2xf32>, tensor<2xi32>, tensor<2xi32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %dynamic_gather, dense<[[3.0, 6.0], [1.0, 2.0]]> : tensor<2x2xf32>
  %torch_index_select = "stablehlo.torch_index_select"(%m, %corner) {dim = 1 : i64, batch_dims = 0 : i64} : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %torch_index_select, dense<[[2.0, 1.0], [6.0, 3.0]]> : tensor<2x2xf32>
  %dot = "stablehlo.dot"(%m, %v) : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2xf32>
  check.expect_almost_eq_const %dot, dense<[19.0, 57.0]> : tensor<2xf32>
  %einsum = "stablehlo.einsum"(%m, %v) {einsum_config = "ij,i->j"} : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2xf32>
  check.expect_almost_eq_const %einsum, dense<[26.0, 52.0]> : tensor<2xf32>
  %unary_einsum = "stablehlo.unary_einsum"(%m) {einsum_config = "ij->i"} : (tensor<2x2xf32>) -> tensor<2xf32>
  check.expect_almost_eq_const %unary_einsum, dense<[3.0, 9.0]> : tensor<2xf32>
  %signal = stablehlo.constant dense<[[[1.0, 2.0, 3.0]]]> : tensor<1x1x3xf32>
  %taps = stablehlo.constant dense<[[[1.0, 10.0]]]> : tensor<1x1x2xf32>
  %edges = stablehlo.constant dense<[[1, 0]]> : tensor<1x2xi32>
  %dynamic_conv = "stablehlo.dynamic_conv"(%signal, %taps, %edges) {dimension_numbers = #stablehlo.conv<[b, f, 0]x[o, i, 0]->[b, f, 0]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64} : (tensor<1x1x3xf32>, tensor<1x1x2xf32>, tensor<1x2xi32>) -> tensor<1x1x3xf32>
  check.expect_almost_eq_const %dynamic_conv, dense<[[[10.0, 21.0, 32.0]]]> : tensor<1x1x3xf32>
  %mean = stablehlo.constant dense<[2.0, 4.0]> : tensor<2xf32>
  %variance = stablehlo.constant dense<[1.0, 4.0]> : tensor<2xf32>
  %slope = stablehlo.constant dense<[[1.0, 0.0], [2.0, -1.0]]> : tensor<2x2xf32>
  %batch_norm_inference = "stablehlo.batch_norm_inference"(%m, %v, %v, %mean, %variance) {epsilon = 1.0 : f32, feature_index = 1 : i64} : (tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %batch_norm_inference, dense<[[1.46447, 0.73901], [8.53553, 13.26099]]> : tensor<2x2xf32>
  %trained:3 = "stablehlo.batch_norm_training"(%m, %v, %v) {epsilon = 1.0 : f32, feature_index = 1 : i64} : (tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>)
  check.expect_almost_eq %trained#0, %batch_norm_inference : tensor<2x2xf32>
  check.expect_almost_eq %trained#2, %variance : tensor<2xf32>
  %slopes:3 = "stablehlo.batch_norm_grad"(%m, %v, %mean, %variance, %slope) {epsilon = 1.0 : f32, feature_index = 1 : i64} : (tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>)
  check.expect_almost_eq_const %slopes#0, dense<[[-0.88388, 0.31305], [0.88388, -0.31305]]> : tensor<2x2xf32>
  check.expect_almost_eq_const %slopes#1, dense<[0.70711, -0.89443]> : tensor<2xf32>

  %pooled = "stablehlo.select_and_scatter"(%m, %real_dynamic_slice, %zero) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %keeps = stablehlo.compare GE, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %keeps : tensor<i1>
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {window_dimensions = array<i64: 2, 1>} : (tensor<2x2xf32>, tensor<1x2xf32>, tensor<f32>) -> tensor<2x2xf32>
  check.expect_eq_const %pooled, dense<[[0.0, 0.0], [3.0, 6.0]]> : tensor<2x2xf32>

  %one = stablehlo.constant dense<1> : tensor<i32>
  %shortened = stablehlo.set_dimension_size %v, %one, dim = 0 : (tensor<2xf32>, tensor<i32>) -> tensor<?xf32>
  %length = stablehlo.get_dimension_size %shortened, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  check.expect_eq %length, %one : tensor<i32>

  // Threefry's published answer for a key and a counter of 0.
  %state = stablehlo.constant dense<0> : tensor<2xui64>
  %next, %bits = stablehlo.rng_bit_generator %state, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<1xui64>)
  check.expect_eq_const %bits, dense<0x99BA4EFE6B200159> : tensor<1xui64>

  %token = stablehlo.create_token : !stablehlo.token
  %later = stablehlo.after_all %token : !stablehlo.token
  %replica = stablehlo.replica_id : tensor<ui32>
  %partition = stablehlo.partition_id : tensor<ui32>
  check.expect_eq_const %replica, dense<0> : tensor<ui32>
  %same = stablehlo.compare EQ, %replica, %partition : (tensor<ui32>, tensor<ui32>) -> tensor<i1>
  %chosen = "stablehlo.if"(%same) ({
    stablehlo.return %v : tensor<2xf32>
  }, {
    stablehlo.return %mean : tensor<2xf32>
  }) : (tensor<i1>) -> tensor<2xf32>
  %kept = stablehlo.optimization_barrier %chosen : tensor<2xf32>
  check.expect_eq %kept, %v : tensor<2xf32>
  return
}
