// The value of a weak function that is absent is null, whatever it says of its arguments.
// test: run
// output: 1
func.func private @absent(i8 {llvm.zeroext}) attributes {llvm.linkage = #llvm.linkage<extern_weak>}
func.func @main() {
  %function = func.constant @absent : (i8) -> ()
  %address = builtin.unrealized_conversion_cast %function : (i8) -> () to !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  %is_absent = llvm.icmp "eq" %address, %null : !llvm.ptr
  vector.print %is_absent : i1
  scf.if %is_absent {
  } else {
    %one = arith.constant 1 : i8
    func.call_indirect %function(%one) : (i8) -> ()
  }
  return
}
