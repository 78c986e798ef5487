// test: opt --passes cse,dce

// CHECK-LABEL: @only_a_dominating_op_is_reused
// CHECK: arith.muli
// CHECK-NOT: arith.muli
// CHECK-COUNT-2: arith.addi
func.func @only_a_dominating_op_is_reused(%c: i1, %x: i32) -> (i32, i32) {
  %a = arith.muli %x, %x : i32
  %r = scf.if %c -> i32 {
    %b = arith.muli %x, %x : i32
    %sum = arith.addi %a, %b : i32
    scf.yield %sum : i32
  } else {
    scf.yield %a : i32
  }
  %again = arith.addi %a, %a : i32
  return %r, %again : i32, i32
}

// CHECK-LABEL: @effects_stay
// CHECK-NEXT: memref.load
// CHECK-NEXT: memref.store
// CHECK-NEXT: memref.load
// CHECK-NEXT: return
func.func @effects_stay(%m: memref<i32>, %x: i32) -> (i32, i32) {
  %before = memref.load %m[] : memref<i32>
  memref.store %x, %m[] : memref<i32>
  %after = memref.load %m[] : memref<i32>
  %unused = memref.load %m[] : memref<i32>
  return %before, %after : i32, i32
}
