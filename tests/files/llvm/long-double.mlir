// 1.0L / 3 and LDBL_MAX, as mlir-translate prints them, keep the bits that an f64 lacks.
// test: build --emit llvm-ir -O0 --target x86_64-linux-gnu
// CHECK-DAG: 0xK3FFDAAAAAAAAAAAAAAAB, x86_fp80 0xKFFFEFFFFFFFFFFFFFFFF
// CHECK-DAG: fp128 0xL999999999999999A3FFB999999999999
llvm.mlir.global @table(dense<[0.333333333333333333342, -1.18973149535723176502E+4932]> : tensor<2xf80>) : !llvm.array<2 x f80>
llvm.mlir.global @tenth(1.000000e-01 : f128) : f128
