// An address in a global, as in a table of methods, counts as one that a function takes.
// The bare address of a `func.func` is not valid in MLIR 22.
// test: run
// test: run -O0
// output: ( 9, 2 )
// output: ( 1, 2 )
!pair = tensor<2xi32>

func.func private @updated(%t: !pair) -> !pair attributes {no_inline} {
  %first = arith.constant 0 : index
  %nine = arith.constant 9 : i32
  %updated = tensor.insert %nine into %t[%first] : !pair
  return %updated : !pair
}

llvm.mlir.global internal constant @table() : !llvm.ptr {
  %address = llvm.mlir.addressof @updated : !llvm.ptr
  llvm.return %address : !llvm.ptr
}

func.func @main() {
  %first = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %table = llvm.mlir.addressof @table : !llvm.ptr
  %address = llvm.load %table : !llvm.ptr -> !llvm.ptr
  %f = builtin.unrealized_conversion_cast %address : !llvm.ptr to (!pair) -> !pair
  %old = arith.constant dense<[1, 2]> : !pair
  %new = call_indirect %f(%old) : (!pair) -> !pair
  %after = vector.transfer_read %new[%first], %zero : !pair, vector<2xi32>
  vector.print %after : vector<2xi32>
  %before = vector.transfer_read %old[%first], %zero : !pair, vector<2xi32>
  vector.print %before : vector<2xi32>
  return
}
