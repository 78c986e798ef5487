// test: opt --passes inline,symbol-dce

// CHECK-NOT: {{@double|@unused}}
func.func private @double(%t: tensor<4xf32>) -> tensor<4xf32> {
  %r = arith.addf %t, %t : tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func private @unused() {
  func.call @unused() : () -> ()
  return
}

// CHECK: func.func private @kept
func.func private @kept(%t: tensor<4xf32>) -> tensor<4xf32> attributes {no_inline} {
  return %t : tensor<4xf32>
}

// CHECK: func.func private @endless
func.func private @endless(%t: tensor<4xf32>) -> tensor<4xf32> {
  %r = func.call @endless(%t) : (tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @caller
// CHECK-NEXT: arith.addf
// CHECK-NEXT: arith.addf
// CHECK-NEXT: call @kept
// CHECK-NEXT: call @endless
func.func @caller(%t: tensor<4xf32>) -> tensor<4xf32> {
  %a = func.call @double(%t) : (tensor<4xf32>) -> tensor<4xf32>
  %b = func.call @double(%a) : (tensor<4xf32>) -> tensor<4xf32>
  %c = func.call @kept(%b) : (tensor<4xf32>) -> tensor<4xf32>
  %d = func.call @endless(%c) : (tensor<4xf32>) -> tensor<4xf32>
  return %d : tensor<4xf32>
}
