// test: build --emit llvm-ir
func.func private @outside(memref<vector<2x3xf32>>)

func.func @lend(%scalars: memref<2x3xf32>) {
  %view = vector.type_cast %scalars : memref<2x3xf32> to memref<vector<2x3xf32>>
  // expected-error @+1 {{whose rows in memory would be padded}}
  call @outside(%view) : (memref<vector<2x3xf32>>) -> ()
  return
}
