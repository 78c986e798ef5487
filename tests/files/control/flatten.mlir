// The counter is produced, and comes before the forwarded values.
// test: opt --passes flatten-regions
// CHECK: cf.cond_br %{{.*}}, ^bb1(%arg0, %arg3 : index, f32), ^bb2(%arg3 : f32)
// CHECK: ^bb1(%{{.*}}: index, %{{.*}}: f32):
// CHECK: ^bb2(%[[RESULT:.*]]: f32):
// CHECK-NEXT: return %[[RESULT]]
func.func @doubled(%from: index, %to: index, %step: index, %x: f32) -> f32 {
  %result = scf.for %i = %from to %to step %step iter_args(%y = %x) -> f32 {
    %twice = arith.addf %y, %y : f32
    scf.yield %twice : f32
  }
  return %result : f32
}
