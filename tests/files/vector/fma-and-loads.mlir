// test: build --emit llvm-ir -O0 --target x86_64-unknown-linux-gnu --cpu haswell
// A contraction is an FMA for each row and step, and a transfer a load for each row, masked only if it may overrun.
// CHECK-COUNT-2: load <2 x float>
// CHECK-COUNT-2: llvm.masked.load.v8f32
// CHECK-COUNT-4: call <8 x float> @llvm.{{fma|fmuladd}}.v8f32
// CHECK-NOT: fmul <
// CHECK-COUNT-2: store <8 x float>
func.func @tile(%a: memref<2x2xf32>, %b: memref<2x?xf32>, %c: memref<2x8xf32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %zero = arith.constant dense<0.0> : vector<2x8xf32>
  %lhs = vector.transfer_read %a[%c0, %c0], %pad : memref<2x2xf32>, vector<2x2xf32>
  %rhs = vector.transfer_read %b[%c0, %c0], %pad : memref<2x?xf32>, vector<2x8xf32>
  %sum = vector.contract {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
    iterator_types = ["parallel", "parallel", "reduction"]} %lhs, %rhs, %zero : vector<2x2xf32>, vector<2x8xf32> into vector<2x8xf32>
  vector.transfer_write %sum, %c[%c0, %c0] : vector<2x8xf32>, memref<2x8xf32>
  return
}
