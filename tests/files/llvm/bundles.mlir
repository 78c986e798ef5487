// test: run
// output: 7
llvm.linker_options ["/DEFAULTLIB:", "libcmt"]

llvm.func @identity(%x: i32) -> i32 attributes {no_inline} {
  llvm.return %x : i32
}

func.func @main() {
  %yes = arith.constant true
  %x = arith.constant 7 : i32
  llvm.call_intrinsic "llvm.assume"(%yes) ["noundef"(%x : i32), "cold"()] : (i1) -> ()
  %y = llvm.call @identity(%x) ["deopt"(%x, %yes : i32, i1)] : (i32) -> i32
  vector.print %y : i32
  return
}
