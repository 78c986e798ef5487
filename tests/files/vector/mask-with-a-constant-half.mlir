// test: build -S --target x86_64-unknown-linux-gnu --cpu haswell
// The low half must not be loaded, which LLVM's back end would do if it could see the mask.
// CHECK-NOT: vmovupd (%r
// CHECK: vmaskmovpd
// CHECK-NOT: vmovupd (%r
func.func @upper(%memory: memref<8xf64>, %wanted: i1) -> vector<4xf64> {
  %start = arith.constant 0 : index
  %nines = arith.constant dense<9.0> : vector<8xf64>
  %some = arith.constant dense<[false, false, false, false, true, true, true, false]> : vector<8xi1>
  %all = vector.broadcast %wanted : i1 to vector<8xi1>
  %mask = arith.andi %all, %some : vector<8xi1>
  %loaded = vector.maskedload %memory[%start], %mask, %nines : memref<8xf64>, vector<8xi1>, vector<8xf64> into vector<8xf64>
  %even = vector.shuffle %loaded, %loaded [0, 2, 4, 6] : vector<8xf64>, vector<8xf64>
  return %even : vector<4xf64>
}
