// A definition that gives way need not repeat that the one that stays overwrites the argument.
// test: run
// test: run -O0
// output: ( 9, 2 )
// output: ( 9, 2 )
// output: ( 1, 2 )
!pair = tensor<2xi32>

module {
  func.func @updated(%t: !pair {bufferization.writable = true}) -> !pair attributes {no_inline} {
    %first = arith.constant 0 : index
    %nine = arith.constant 9 : i32
    %updated = tensor.insert %nine into %t[%first] : !pair
    return %updated : !pair
  }
}

func.func @updated(%t: !pair) -> !pair attributes {no_inline, llvm.linkage = #llvm.linkage<linkonce_odr>} {
  %first = arith.constant 0 : index
  %nine = arith.constant 9 : i32
  %updated = tensor.insert %nine into %t[%first] : !pair
  return %updated : !pair
}

func.func private @show(%t: !pair) {
  %first = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %elements = vector.transfer_read %t[%first], %zero : !pair, vector<2xi32>
  vector.print %elements : vector<2xi32>
  return
}

func.func @main() {
  %old = arith.constant dense<[1, 2]> : !pair
  %direct = call @updated(%old) : (!pair) -> !pair
  call @show(%direct) : (!pair) -> ()
  %f = constant @updated : (!pair) -> !pair
  %indirect = call_indirect %f(%old) : (!pair) -> !pair
  call @show(%indirect) : (!pair) -> ()
  call @show(%old) : (!pair) -> ()
  return
}
