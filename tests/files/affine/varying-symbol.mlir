// test: check
func.func @f(%m: memref<4xindex>, %n: index) {
  affine.for %i = 0 to 4 {
    %fixed = arith.addi %n, %n : index
    %loaded = affine.load %m[%i + symbol(%fixed)] : memref<4xindex>
    // expected-error @+1 {{has a symbol operand that is not fixed}}
    affine.for %j = 0 to %loaded {
    }
  }
  return
}
