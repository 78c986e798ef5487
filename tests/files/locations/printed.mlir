// test: opt --print-locations
// CHECK: arith.constant 1 : i32 loc("{{.*}}printed.mlir":10:8)
// CHECK: return {{.*}} loc([[BOTH:#loc[0-9]+]])
// CHECK: [[RANGE:#loc[0-9]+]] = loc("a.toy":1:2 to 3:4)
// CHECK: [[NAME:#loc[0-9]+]] = loc("f"([[RANGE]]))
// CHECK: [[CALL:#loc[0-9]+]] = loc(callsite([[NAME]] at [[RANGE]]))
// CHECK: [[BOTH]] = loc(fused<"why">{{.}}[[CALL]], [[NAME]]])
#range = loc("a.toy":1:2 to 3:4)
func.func @f() -> i32 {
  %x = arith.constant 1 : i32
  return %x : i32 loc(#both)
}
#name = loc("f"(#range))
#both = loc(fused<"why">[callsite(#name at #range), #name])
