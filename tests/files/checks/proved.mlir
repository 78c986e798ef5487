// test: opt --passes add-checks
// What is proved gets no test, and the rest of a loop's indices are tested before it.

// CHECK-LABEL: @triangle
// CHECK-NOT: eh.fail
func.func private @triangle(%t: tensor<?xf32>, %x: f32) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %all = scf.for %i = %c0 to %n step %c1 iter_args(%outer = %t) -> tensor<?xf32> {
    %row = scf.for %j = %c0 to %i step %c1 iter_args(%inner = %outer) -> tensor<?xf32> {
      %next = tensor.insert %x into %inner[%j] : tensor<?xf32>
      scf.yield %next : tensor<?xf32>
    }
    scf.yield %row : tensor<?xf32>
  }
  %twice = arith.addf %all, %t : tensor<?xf32>
  return %twice : tensor<?xf32>
}

// CHECK-LABEL: @clamped
// CHECK-NOT: eh.fail
func.func private @clamped(%t: tensor<256xf32>, %byte: i8, %any: index) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %last = arith.constant 255 : index
  %at = arith.index_castui %byte : i8 to index
  %x = tensor.extract %t[%at] : tensor<256xf32>
  %above = arith.maxsi %any, %c0 : index
  %within = arith.minsi %above, %last : index
  %y = tensor.extract %t[%within] : tensor<256xf32>
  return %x, %y : f32, f32
}

// CHECK-LABEL: @hoisted
// CHECK: eh.fail
// CHECK: scf.for
// CHECK-NOT: eh.fail
func.func private @hoisted(%t: tensor<?xf32>, %n: index, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %start) -> f32 {
    %x = tensor.extract %t[%i] : tensor<?xf32>
    %next = arith.addf %sum, %x : f32
    scf.yield %next : f32
  }
  return %total : f32
}
