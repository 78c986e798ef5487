// test: build --emit llvm-ir --target x86_64-unknown-linux-gnu --cpu haswell
// The pad is read by a sum, and by the broadcast that the sum starts from.
// CHECK: define {{.*}} @f(
func.func @f(%b: tensor<15xf32>, %x: tensor<4x16x8xf32>) -> (tensor<4x16xf32>, tensor<4x16xf32>) {
  %z = arith.constant 0.0 : f32
  %p = tensor.pad %b low[1] high[0] { ^bb0(%i: index): tensor.yield %z : f32 } : tensor<15xf32> to tensor<16xf32>
  %e = tensor.empty() : tensor<4x16xf32>
  %s = linalg.broadcast ins(%p : tensor<16xf32>) outs(%e : tensor<4x16xf32>) dimensions = [0]
  %r:2 = linalg.generic {indexing_maps = [affine_map<(i,j,k)->(i,j,k)>, affine_map<(i,j,k)->(j)>, affine_map<(i,j,k)->(i,j)>, affine_map<(i,j,k)->(i,j)>], iterator_types = ["parallel","parallel","reduction"]}
    ins(%x, %p : tensor<4x16x8xf32>, tensor<16xf32>) outs(%s, %e : tensor<4x16xf32>, tensor<4x16xf32>) {
  ^bb0(%a: f32, %c: f32, %sum: f32, %last: f32):
   %d = arith.subf %a, %c : f32
   %t = arith.addf %sum, %d : f32
   linalg.yield %t, %d : f32, f32
  } -> (tensor<4x16xf32>, tensor<4x16xf32>)
  return %r#0, %r#1 : tensor<4x16xf32>, tensor<4x16xf32>
}
