// test: opt --passes generalize,prepare-buffers,analyze-buffers,bufferize,hoist-buffers --allow-unregistered-dialect
// CHECK-LABEL: @scratch
// CHECK: memref.alloc() {{.*}} memref<4xi32>
// CHECK: %[[SIZE:.*]] = arith.select
// CHECK: memref.alloc(%[[SIZE]])
// CHECK: scf.for
func.func @scratch(%n: index, %size: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  scf.for %k = %c0 to %n step %c1 {
    %fixed = tensor.from_elements %i0, %i1, %i2, %i3 : tensor<4xi32>
    "other.read"(%fixed) : (tensor<4xi32>) -> ()
    %sized = tensor.empty(%size) : tensor<?xi32>
    "other.read"(%sized) : (tensor<?xi32>) -> ()
  }
  return
}

// CHECK-LABEL: @barriers
// CHECK-NOT: memref.alloc
// CHECK: "other.region"
// CHECK: memref.alloc
// CHECK: scf.parallel
// CHECK: memref.alloc
func.func @barriers(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  scf.for %k = %c0 to %n step %c1 {
    "other.region"() ({
      %t = tensor.from_elements %i0 : tensor<1xi32>
      "other.end"(%t) : (tensor<1xi32>) -> ()
    }) : () -> ()
    scf.parallel (%j) = (%c0) to (%n) step (%c1) {
      %t = tensor.from_elements %i0 : tensor<1xi32>
      "other.read"(%t) : (tensor<1xi32>) -> ()
    }
  }
  return
}

// CHECK-LABEL: @outlives_its_trip
// CHECK: scf.for
// CHECK: memref.alloc
func.func @outlives_its_trip(%n: index, %t: tensor<1xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %last = scf.for %k = %c0 to %n step %c1 iter_args(%old = %t) -> tensor<1xi32> {
    %new = tensor.from_elements %i0 : tensor<1xi32>
    %x = tensor.extract %old[%c0] : tensor<1xi32>
    scf.yield %new : tensor<1xi32>
  }
  return
}
