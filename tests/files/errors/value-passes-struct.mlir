// A call through a function value passes a struct by value, though the callee can fail.
// test: run
// test: run -O0
// output: 42
// output: 21
func.func private @twice(%p: !llvm.ptr {llvm.byval = !llvm.struct<(i64, i64, i64)>}) -> i64 attributes {no_inline} {
  %v = llvm.load %p : !llvm.ptr -> i64
  %odd = arith.constant 21 : i64
  %is_other = arith.cmpi ne, %v, %odd : i64
  scf.if %is_other {
    %code = arith.constant 3 : i32
    eh.raise %code, "another value"
  }
  %w = arith.addi %v, %v : i64
  llvm.store %w, %p : i64, !llvm.ptr
  return %w : i64
}

func.func private @through(%f: (!llvm.ptr) -> i64, %p: !llvm.ptr) -> i64 attributes {no_inline} {
  %r = "func.call_indirect"(%f, %p) {arg_attrs = [{llvm.byval = !llvm.struct<(i64, i64, i64)>}]} : ((!llvm.ptr) -> i64, !llvm.ptr) -> i64
  return %r : i64
}

func.func @main() {
  %one = arith.constant 1 : i64
  %start = arith.constant 21 : i64
  %p = llvm.alloca %one x !llvm.struct<(i64, i64, i64)> : (i64) -> !llvm.ptr
  llvm.store %start, %p : i64, !llvm.ptr
  %f = func.constant @twice : (!llvm.ptr) -> i64
  eh.invoke @through(%f, %p) label ^ok ^failed : ((!llvm.ptr) -> i64, !llvm.ptr) -> i64
^ok(%r: i64):
  vector.print %r : i64
  %v = llvm.load %p : !llvm.ptr -> i64
  vector.print %v : i64
  return
^failed(%error: !eh.error):
  eh.print %error
  return
}
