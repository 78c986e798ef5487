// The invoke of a function value that C may have made passes a struct by value.
// test: run
// test: run -O0
// output: 42
// output: 21
// output: no
func.func private @twice(%p: !llvm.ptr {llvm.byval = !llvm.struct<(i64, i64, i64)>}) -> i64 attributes {no_inline} {
  %v = llvm.load %p : !llvm.ptr -> i64
  %w = arith.addi %v, %v : i64
  llvm.store %w, %p : i64, !llvm.ptr
  return %w : i64
}

func.func private @refuse(%p: !llvm.ptr {llvm.byval = !llvm.struct<(i64, i64, i64)>}) -> i64 {
  %code = arith.constant 3 : i32
  eh.raise %code, "no"
  %nothing = arith.constant 0 : i64
  return %nothing : i64
}

func.func @try(%f: (!llvm.ptr) -> i64, %p: !llvm.ptr) attributes {no_inline} {
  eh.invoke %f(%p) label ^ok ^failed {arg_attrs = [{llvm.byval = !llvm.struct<(i64, i64, i64)>}]} : (!llvm.ptr) -> i64
^ok(%r: i64):
  vector.print %r : i64
  %v = llvm.load %p : !llvm.ptr -> i64
  vector.print %v : i64
  return
^failed(%error: !eh.error):
  eh.print %error
  return
}

func.func @main() {
  %one = arith.constant 1 : i64
  %start = arith.constant 21 : i64
  %p = llvm.alloca %one x !llvm.struct<(i64, i64, i64)> : (i64) -> !llvm.ptr
  llvm.store %start, %p : i64, !llvm.ptr
  %twice = func.constant @twice : (!llvm.ptr) -> i64
  %refuse = func.constant @refuse : (!llvm.ptr) -> i64
  call @try(%twice, %p) : ((!llvm.ptr) -> i64, !llvm.ptr) -> ()
  call @try(%refuse, %p) : ((!llvm.ptr) -> i64, !llvm.ptr) -> ()
  return
}
