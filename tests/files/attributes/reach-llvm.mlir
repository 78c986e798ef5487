// test: build -O0 --emit llvm-ir --target x86_64-linux-gnu
// CHECK-DAG: @row = constant {{.*}} section "rows", align 8
// CHECK-DAG: @replaceable = weak global {{.*}} align 8
llvm.mlir.global external constant @row(dense<1> : tensor<9xi64>) {section = "rows", alignment = 8 : i64} : !llvm.array<9 x i64>
llvm.mlir.global weak @replaceable(dense<1> : tensor<9xi64>) {alignment = 8 : i64} : !llvm.array<9 x i64>

// CHECK-DAG: define weak void @hook() #[[PLAIN:[0-9]+]] section "hooks"
// CHECK-DAG: attributes #[[PLAIN]] = { nobuiltin uwtable "
func.func @hook() attributes {llvm.linkage = #llvm.linkage<weak>, llvm.section = "hooks"} {
  return
}

// CHECK-DAG: define void @unprefixed() #[[PLAIN]] {
func.func @unprefixed() attributes {linkage = #llvm.linkage<weak>, section = "hooks"} {
  return
}

// CHECK-DAG: attributes {{.*}} = { returns_twice }
llvm.func @save(i1) -> i32 attributes {passthrough = ["returns_twice", "nofree"]}

// CHECK-DAG: define i32 @placed({{.*}} align 4096
// CHECK-DAG: musttail call i32 @save
// CHECK-DAG: "target-features"="+sse4.2,+crc32"
llvm.func @placed(%holds: i1) -> i32 attributes {alignment = 4096 : i64, target_features = #llvm.target_features<["+sse4.2", "+crc32"]>} {
  llvm.intr.assume %holds ["cold"()] : i1
  %r = llvm.call musttail @save(%holds) : (i1) -> i32
  llvm.return %r : i32
}

// CHECK-DAG: define internal double @local.sin(
// CHECK-DAG: define float @cosh(
func.func @sin(%x: f64) -> f64 {
  %y = math.sin %x : f64
  return %y : f64
}
func.func @cosh(%x: f32) -> f32 {
  %y = math.cosh %x : f32
  return %y : f32
}
