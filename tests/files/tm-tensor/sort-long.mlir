// Lines of any length, sorted by radix and by merging, and cut short. Each prints how many neighbours are out of order.
// test: run
// test: run --checks
func.func private @random(%n: index) -> (tensor<?xi32>, tensor<?xi32>) {
  %keys = tensor.generate %n {
  ^bb0(%i: index):
    %x = arith.index_cast %i : index to i32
    %factor = arith.constant -1640531535 : i32
    %few = arith.constant 0x80F0F001 : i32
    %mixed = arith.muli %x, %factor : i32
    %key = arith.andi %mixed, %few : i32
    tensor.yield %key : i32
  } : tensor<?xi32>
  %positions = tensor.generate %n {
  ^bb0(%i: index):
    %x = arith.index_cast %i : index to i32
    tensor.yield %x : i32
  } : tensor<?xi32>
  return %keys, %positions : tensor<?xi32>, tensor<?xi32>
}

func.func private @report(%keys: tensor<?xi32>, %positions: tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %keys, %c0 : tensor<?xi32>
  %faults = scf.for %i = %c1 to %n step %c1 iter_args(%count = %c0) -> index {
    %h = arith.subi %i, %c1 : index
    %a = tensor.extract %keys[%h] : tensor<?xi32>
    %b = tensor.extract %keys[%i] : tensor<?xi32>
    %p = tensor.extract %positions[%h] : tensor<?xi32>
    %q = tensor.extract %positions[%i] : tensor<?xi32>
    %tie = arith.cmpi eq, %a, %b : i32
    %falls = arith.cmpi sgt, %a, %b : i32
    %unstable = arith.cmpi sge, %p, %q : i32
    %wrong = arith.select %tie, %unstable, %falls : i1
    %one = arith.index_castui %wrong : i1 to index
    %next = arith.addi %count, %one : index
    scf.yield %next : index
  }
  vector.print %faults : index
  return
}

func.func private @both_ways(%n: index) {
  %keys, %positions = call @random(%n) : (index) -> (tensor<?xi32>, tensor<?xi32>)
  %by_key:2 = tm_tensor.sort dimension(0) outs(%keys, %positions : tensor<?xi32>, tensor<?xi32>) {
  ^bb0(%a: i32, %b: i32, %i: i32, %j: i32):
    %keeps = arith.cmpi sle, %a, %b : i32
    tm_tensor.yield %keeps : i1
  } -> tensor<?xi32>, tensor<?xi32>
  call @report(%by_key#0, %by_key#1) : (tensor<?xi32>, tensor<?xi32>) -> ()
  %merged:2 = tm_tensor.sort dimension(0) outs(%keys, %positions : tensor<?xi32>, tensor<?xi32>) {
  ^bb0(%a: i32, %b: i32, %i: i32, %j: i32):
    %least = arith.minsi %a, %b : i32
    %keeps = arith.cmpi eq, %least, %a : i32
    tm_tensor.yield %keeps : i1
  } -> tensor<?xi32>, tensor<?xi32>
  call @report(%merged#0, %merged#1) : (tensor<?xi32>, tensor<?xi32>) -> ()
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c37 = arith.constant 37 : index
  %c5000 = arith.constant 5000 : index
  // output: 0
  // output: 0
  call @both_ways(%c0) : (index) -> ()
  // output: 0
  // output: 0
  call @both_ways(%c37) : (index) -> ()
  // output: 0
  // output: 0
  call @both_ways(%c5000) : (index) -> ()

  %keys, %positions = call @random(%c5000) : (index) -> (tensor<?xi32>, tensor<?xi32>)
  %k = tensor.cast %keys : tensor<?xi32> to tensor<5000xi32>
  %p = tensor.cast %positions : tensor<?xi32> to tensor<5000xi32>
  %cut:2 = tm_tensor.sort dimension(0) outs(%k, %p : tensor<5000xi32>, tensor<5000xi32>) {
  ^bb0(%a: i32, %b: i32, %i: i32, %j: i32):
    %keeps = arith.cmpi sle, %a, %b : i32
    tm_tensor.yield %keeps : i1
  } -> tensor<5000xi32>, tensor<5000xi32>
  %some = tensor.extract_slice %cut#1[60] [5] [1] : tensor<5000xi32> to tensor<5xi32>
  %i0 = arith.constant 0 : i32
  %read = vector.transfer_read %some[%c0], %i0 : tensor<5xi32>, vector<5xi32>
  vector.print %read : vector<5xi32> // output: ( 1200, 1606, 1749, 3129, 3249 )
  return
}
