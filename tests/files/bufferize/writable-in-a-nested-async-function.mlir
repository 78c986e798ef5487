// The declaration of an `async.func` learns what its definition overwrites too.
// test: run
// output: 11
!pair = tensor<2xi32>

module {
  async.func @updated_sum(%t: !pair {bufferization.writable = true}) -> !async.value<i32> {
    %first = arith.constant 0 : index
    %nine = arith.constant 9 : i32
    %updated = tensor.insert %nine into %t[%first] : !pair
    %elements = vector.transfer_read %updated[%first], %nine : !pair, vector<2xi32>
    %sum = vector.reduction <add>, %elements : vector<2xi32> into i32
    return %sum : i32
  }
}

async.func private @updated_sum(!pair) -> !async.value<i32>

func.func @main() {
  %old = arith.constant dense<[1, 2]> : !pair
  %task = async.call @updated_sum(%old) : (!pair) -> !async.value<i32>
  %sum = async.await %task : !async.value<i32>
  vector.print %sum : i32
  return
}
