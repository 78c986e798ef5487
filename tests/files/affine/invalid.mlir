// test: check
func.func @f(%m: memref<4x4xf32>, %i: index, %x: f32) {
  // expected-error @+1 {{needs a memref of rank 1}}
  %0 = affine.load %m[%i] : memref<4x4xf32>
  // expected-error @+1 {{needs a map with one result}}
  %1 = affine.apply affine_map<(i) -> (i, i)>(%i)
  // expected-error @+1 {{needs an else region}}
  %2 = affine.if affine_set<(i) : (i >= 0)>(%i) -> f32 {
    affine.yield %x : f32
  }
  %3 = affine.for %j = 0 to 4 iter_args(%s = %x) -> f32 {
    // expected-error @+1 {{operand #0 has type index}}
    affine.yield %j : index
  }
  return
}
