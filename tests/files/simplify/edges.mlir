// test: opt --passes sccp,remove-dead-arguments,dce

func.func private @may_fail() -> i32

// The result and the error are produced, so they stay although nothing uses them.
// CHECK-LABEL: @invoke
// CHECK: eh.invoke @may_fail() label ^{{[a-z0-9]+}}(%{{[a-z0-9]+}} : i64) ^{{[a-z0-9]+}} :
// CHECK: (%{{[a-z0-9]+}}: i32, %{{[a-z0-9]+}}: i64):
// CHECK: (%{{[a-z0-9]+}}: !eh.error):
func.func @invoke(%dead: f32, %live: i64) -> i64 {
  eh.invoke @may_fail() label ^ok(%dead, %live : f32, i64) ^error(%dead : f32) : () -> i32
^ok(%result: i32, %a: f32, %b: i64):
  return %b : i64
^error(%error: !eh.error, %c: f32):
  return %live : i64
}

// `%scale` is 3 in every iteration, and `%product` only feeds itself.
// CHECK-LABEL: @loop
// CHECK: scf.for {{.*}} -> (i32)
// CHECK-NOT: mulf
func.func @loop(%n: index, %x: f32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %three = arith.constant 3 : i32
  %r:3 = scf.for %i = %c0 to %n step %c1 iter_args(%scale = %three, %sum = %three, %product = %x) -> (i32, i32, f32) {
    %next = arith.addi %sum, %scale : i32
    %more = arith.mulf %product, %x : f32
    scf.yield %scale, %next, %more : i32, i32, f32
  }
  return %r#1 : i32
}

// CHECK-LABEL: @two_edges_to_one_block
// CHECK: ^{{[a-z0-9]+}}(%[[X:[a-z0-9]+]]: i32):
// CHECK-NEXT: return %[[X]]
func.func @two_edges_to_one_block(%c: i1) -> i32 {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  cf.cond_br %c, ^join(%one : i32), ^join(%two : i32)
^join(%x: i32):
  return %x : i32
}
