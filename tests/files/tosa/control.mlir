// test: run
func.func private @printMemrefF32(tensor<*xf32>)
func.func private @printMemrefI32(tensor<*xi32>)

// tosa.cond_if and tosa.yield: the inputs become the arguments of the region that runs.

func.func private @cond_if_choose(%c: tensor<i1>, %a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %0 = tosa.cond_if %c (%x = %a, %y = %b) : tensor<i1> (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32> {
  ^bb0(%x: tensor<3xi32>, %y: tensor<3xi32>):
    %1 = tosa.add %x, %y : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
    tosa.yield %1 : tensor<3xi32>
  } else {
  ^bb0(%x: tensor<3xi32>, %y: tensor<3xi32>):
    tosa.yield %y : tensor<3xi32>
  }
  return %0 : tensor<3xi32>
}

// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [11, 22, 33]
// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [10, 20, 30]
func.func private @cond_if() {
  %a = "tosa.const"() <{values = dense<[1, 2, 3]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %b = "tosa.const"() <{values = dense<[10, 20, 30]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %true = "tosa.const"() <{values = dense<true> : tensor<i1>}> : () -> tensor<i1>
  %if_true = call @cond_if_choose(%true, %a, %b) : (tensor<i1>, tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  %any_if_true = tensor.cast %if_true : tensor<3xi32> to tensor<*xi32>
  call @printMemrefI32(%any_if_true) : (tensor<*xi32>) -> ()
  %false = "tosa.const"() <{values = dense<false> : tensor<i1>}> : () -> tensor<i1>
  %if_false = call @cond_if_choose(%false, %a, %b) : (tensor<i1>, tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  %any_if_false = tensor.cast %if_false : tensor<3xi32> to tensor<*xi32>
  call @printMemrefI32(%any_if_false) : (tensor<*xi32>) -> ()
  return
}

// tosa.while_loop, five times and not at all.

func.func private @while_loop_repeat(%n: tensor<i32>, %a: tensor<3xi32>) -> tensor<3xi32> {
  %0:2 = tosa.while_loop (%i = %n, %x = %a) : (tensor<i32>, tensor<3xi32>) -> (tensor<i32>, tensor<3xi32>) {
    %zero = "tosa.const"() <{values = dense<0> : tensor<i32>}> : () -> tensor<i32>
    %more = tosa.greater %i, %zero : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %more : tensor<i1>
  } do {
  ^bb0(%i: tensor<i32>, %x: tensor<3xi32>):
    %one = "tosa.const"() <{values = dense<1> : tensor<i32>}> : () -> tensor<i32>
    %next = tosa.sub %i, %one : (tensor<i32>, tensor<i32>) -> tensor<i32>
    %twice = tosa.add %x, %x : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
    tosa.yield %next, %twice : tensor<i32>, tensor<3xi32>
  }
  return %0#1 : tensor<3xi32>
}

// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [32, -64, 96]
// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [1, -2, 3]
func.func private @while_loop() {
  %a = "tosa.const"() <{values = dense<[1, -2, 3]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %n5 = "tosa.const"() <{values = dense<5> : tensor<i32>}> : () -> tensor<i32>
  %r5 = call @while_loop_repeat(%n5, %a) : (tensor<i32>, tensor<3xi32>) -> tensor<3xi32>
  %any_r5 = tensor.cast %r5 : tensor<3xi32> to tensor<*xi32>
  call @printMemrefI32(%any_r5) : (tensor<*xi32>) -> ()
  %n0 = "tosa.const"() <{values = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %r0 = call @while_loop_repeat(%n0, %a) : (tensor<i32>, tensor<3xi32>) -> tensor<3xi32>
  %any_r0 = tensor.cast %r0 : tensor<3xi32> to tensor<*xi32>
  call @printMemrefI32(%any_r0) : (tensor<*xi32>) -> ()
  return
}

// tosa.yield of two values, from regions that use values of the function around them.

func.func private @yield_order(%c: tensor<i1>, %a: tensor<3xi32>, %b: tensor<3xi32>) -> (tensor<3xi32>, tensor<3xi32>) {
  %0:2 = tosa.cond_if %c : tensor<i1> -> (tensor<3xi32>, tensor<3xi32>) {
    tosa.yield %b, %a : tensor<3xi32>, tensor<3xi32>
  } else {
    tosa.yield %a, %b : tensor<3xi32>, tensor<3xi32>
  }
  return %0#0, %0#1 : tensor<3xi32>, tensor<3xi32>
}

// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [10, 20, 30]
// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [1, 2, 3]
func.func private @yield() {
  %a = "tosa.const"() <{values = dense<[1, 2, 3]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %b = "tosa.const"() <{values = dense<[10, 20, 30]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %c = "tosa.const"() <{values = dense<true> : tensor<i1>}> : () -> tensor<i1>
  %r:2 = call @yield_order(%c, %a, %b) : (tensor<i1>, tensor<3xi32>, tensor<3xi32>) -> (tensor<3xi32>, tensor<3xi32>)
  %any_r0 = tensor.cast %r#0 : tensor<3xi32> to tensor<*xi32>
  call @printMemrefI32(%any_r0) : (tensor<*xi32>) -> ()
  %any_r1 = tensor.cast %r#1 : tensor<3xi32> to tensor<*xi32>
  call @printMemrefI32(%any_r1) : (tensor<*xi32>) -> ()
  return
}

// A tosa.variable keeps its value from call to call.

tosa.variable @variable_write_state = dense<[1.0, 2.0, 3.0]> : tensor<3xf32>

func.func private @variable_write_step() {
  %x = tosa.variable_read @variable_write_state : tensor<3xf32>
  %y = tosa.add %x, %x : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  tosa.variable_write @variable_write_state, %y : tensor<3xf32>
  return
}

// CHECK: sizes = [3]
// CHECK-NEXT{LITERAL}: [4, 8, 12]
func.func private @variable_write() {
  call @variable_write_step() : () -> ()
  call @variable_write_step() : () -> ()
  %r = tosa.variable_read @variable_write_state : tensor<3xf32>
  %any_r = tensor.cast %r : tensor<3xf32> to tensor<*xf32>
  call @printMemrefF32(%any_r) : (tensor<*xf32>) -> ()
  return
}

func.func @main() {
  call @cond_if() : () -> ()
  call @while_loop() : () -> ()
  call @yield() : () -> ()
  call @variable_write() : () -> ()
  return
}
