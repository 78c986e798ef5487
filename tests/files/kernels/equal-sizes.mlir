// test: opt --passes fold-sizes,add-checks,unify-sizes

// The quotient is 4, and nothing is left to test.
// CHECK-LABEL: @heads
// CHECK-NOT: cf.assert
// CHECK-NOT: eh.fail
// CHECK: tensor.expand_shape
// CHECK-NOT: tensor.reshape
func.func @heads(%x: tensor<?x24xf32>) -> tensor<?x4x6xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i64
  %width = arith.constant 24 : i64
  %head = arith.constant 6 : i64
  %dim = tensor.dim %x, %c0 : tensor<?x24xf32>
  %n = arith.index_cast %dim : index to i64
  %is_natural = arith.cmpi sge, %n, %zero : i64
  cf.assert %is_natural, "negative"
  %count = arith.muli %n, %width : i64
  %others = arith.muli %n, %head : i64
  %heads = arith.divsi %count, %others : i64
  %shape = tensor.from_elements %n, %heads, %head : tensor<3xi64>
  %y = tensor.reshape %x(%shape) : (tensor<?x24xf32>, tensor<3xi64>) -> tensor<?x4x6xf32>
  return %y : tensor<?x4x6xf32>
}

// What holds in a branch says nothing after it.
// CHECK-LABEL: @learnt
// CHECK: cf.assert {{.*}} "first"
// CHECK-NOT: "again"
// CHECK: cf.assert {{.*}} "outside"
// CHECK-NOT: "reversed"
func.func @learnt(%x: tensor<?xf32>, %y: tensor<?xf32>, %flag: i1) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %m = tensor.dim %y, %c0 : tensor<?xf32>
  scf.if %flag {
    %first = arith.cmpi eq, %n, %m : index
    cf.assert %first, "first"
    %twice = arith.addi %n, %n : index
    %sum = arith.addi %m, %n : index
    %again = arith.cmpi eq, %twice, %sum : index
    cf.assert %again, "again"
  }
  %outside = arith.cmpi eq, %n, %m : index
  cf.assert %outside, "outside"
  %reversed = arith.cmpi eq, %m, %n : index
  cf.assert %reversed, "reversed"
  return
}

// CHECK-LABEL: @unrelated
// CHECK: reshapes {} elements into {}
// CHECK: tensor.reshape
func.func @unrelated(%x: tensor<?x6xf32>, %y: tensor<?xf32>) -> tensor<?x2x3xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %n = tensor.dim %y, %c0 : tensor<?xf32>
  %shape = tensor.from_elements %n, %c2, %c3 : tensor<3xindex>
  %z = tensor.reshape %x(%shape) : (tensor<?x6xf32>, tensor<3xindex>) -> tensor<?x2x3xf32>
  return %z : tensor<?x2x3xf32>
}
