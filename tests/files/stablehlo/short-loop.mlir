// A short elementwise loop is unrolled, and its trips become one op with two results.
// test: opt -O2 --passes import-stablehlo,generalize,canonicalize-generics,fuse-elementwise,fuse-outputs
// CHECK-NOT: scf.
// CHECK: :2 = linalg.generic
// CHECK-COUNT-3: arith.xori
// CHECK-NOT: linalg.generic
func.func @mix(%x: tensor<1000xi32>, %y: tensor<1000xi32>) -> (tensor<1000xi32>, tensor<1000xi32>) {
  %first = stablehlo.constant dense<2> : tensor<i32>
  %end:3 = stablehlo.while(%i = %first, %a = %x, %b = %y) : tensor<i32>, tensor<1000xi32>, tensor<1000xi32>
  cond {
    %bound = stablehlo.constant dense<5> : tensor<i32>
    %more = stablehlo.compare LT, %i, %bound, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %sum = stablehlo.add %a, %b : tensor<1000xi32>
    %mixed = stablehlo.xor %sum, %b : tensor<1000xi32>
    %one = stablehlo.constant dense<1> : tensor<i32>
    %j = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %j, %sum, %mixed : tensor<i32>, tensor<1000xi32>, tensor<1000xi32>
  }
  return %end#1, %end#2 : tensor<1000xi32>, tensor<1000xi32>
}
