// test: check
// Each op's error is reported in one run.
func.func @f(%m: vector<2x3xf32>, %v: vector<3xf32>, %buffer: memref<4x4xf32>, %i: index, %x: f32, %mask: vector<2xi1>) {
  // expected-error @+1 {{each dimension must match or be 1}}
  %0 = vector.broadcast %v : vector<3xf32> to vector<3x2xf32>
  // expected-error @+1 {{position 2 is outside a dimension of size 2}}
  %1 = vector.extract %m[2] : vector<3xf32> from vector<2x3xf32>
  // expected-error @+1 {{mask must pick among 6 positions}}
  %2 = vector.shuffle %v, %v [6] : vector<3xf32>, vector<3xf32>
  // expected-error @+1 {{result must be vector<3x2xf32>}}
  %3 = vector.transpose %m, [1, 0] : vector<2x3xf32> to vector<2x3xf32>
  // expected-error @+1 {{cannot combine f32 with 'xor'}}
  %4 = vector.reduction <xor>, %v : vector<3xf32> into f32
  // expected-error @+1 {{needs 2 indices, but has 1}}
  %5 = vector.load %buffer[%i] : memref<4x4xf32>, vector<4xf32>
  // expected-error @+1 {{cannot broadcast}}
  vector.transfer_write %v, %buffer[%i, %i] {permutation_map = affine_map<(i, j) -> (0)>} : vector<3xf32>, memref<4x4xf32>
  // expected-error @+1 {{mask must be vector<3xi1>}}
  %6 = vector.mask %mask { vector.reduction <add>, %v : vector<3xf32> into f32 } : vector<2xi1> -> f32
  // expected-error @+1 {{the indexing maps call for vector<2xf32>}}
  %7 = vector.contract {indexing_maps = [affine_map<(m, k) -> (m, k)>, affine_map<(m, k) -> (k)>, affine_map<(m, k) -> (m)>],
    iterator_types = ["parallel", "reduction"]} %m, %v, %v : vector<2x3xf32>, vector<3xf32> into vector<3xf32>
  return
}
