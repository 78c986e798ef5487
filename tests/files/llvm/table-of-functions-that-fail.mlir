// Only a global names the function, which can fail and calls itself. Its 1 KiB buffer must stay off the stack.
// test: run
// test: run -O0
// output: 1
!row = tensor<256xi32>

llvm.mlir.global internal @table() : !llvm.ptr {
  %f = func.constant @parity : (i32) -> i32
  %address = builtin.unrealized_conversion_cast %f : (i32) -> i32 to !llvm.ptr
  llvm.return %address : !llvm.ptr
}

func.func private @through_table(%n: i32) -> i32 {
  %table = llvm.mlir.addressof @table : !llvm.ptr
  %address = llvm.load volatile %table : !llvm.ptr -> !llvm.ptr
  %f = builtin.unrealized_conversion_cast %address : !llvm.ptr to (i32) -> i32
  %result = call_indirect %f(%n) : (i32) -> i32
  return %result : i32
}

func.func private @parity(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %is_natural = arith.cmpi sge, %n, %zero : i32
  cf.assert %is_natural, "negative"
  %is_zero = arith.cmpi eq, %n, %zero : i32
  %parity = scf.if %is_zero -> i32 {
    scf.yield %zero : i32
  } else {
    %row = tensor.generate {
    ^bb0(%i: index):
      %number = arith.index_cast %i : index to i32
      %flipped = arith.xori %number, %one : i32
      tensor.yield %flipped : i32
    } : !row
    %less = arith.subi %n, %one : i32
    %before = func.call @through_table(%less) : (i32) -> i32
    %at = arith.index_cast %before : i32 to index
    %opposite = tensor.extract %row[%at] : !row
    scf.yield %opposite : i32
  }
  return %parity : i32
}

func.func @main() {
  %depth = arith.constant 20001 : i32
  %parity = call @through_table(%depth) : (i32) -> i32
  vector.print %parity : i32
  return
}
