// The caller must copy its constant, though only the command line says that the entry overwrites it.
// test: run donated-entry-called-from-a-nested-module.c --entry updated --donate 0
// output: 9 1
!pair = tensor<2xi32>

func.func @updated(%t: !pair) -> !pair attributes {no_inline} {
  %first = arith.constant 0 : index
  %nine = arith.constant 9 : i32
  %updated = tensor.insert %nine into %t[%first] : !pair
  return %updated : !pair
}

module {
  func.func private @updated(!pair) -> !pair

  func.func @first_of(%wants_new: i1) -> i32 {
    %first = arith.constant 0 : index
    %old = arith.constant dense<[1, 2]> : !pair
    %new = call @updated(%old) : (!pair) -> !pair
    %chosen = arith.select %wants_new, %new, %old : !pair
    %element = tensor.extract %chosen[%first] : !pair
    return %element : i32
  }
}
