// Of the iterations that fail, the lowest is the one whose error surfaces.
// test: MLIRC_THREADS=1 run
// test: MLIRC_THREADS=4 run
// output: 300001
func.func @search() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %limit = arith.constant 300000 : index
  %count = arith.constant 1000000 : index
  scf.parallel (%i) = (%c0) to (%count) step (%c1) {
    %fails = arith.cmpi sgt, %i, %limit : index
    scf.if %fails {
      %code = arith.index_cast %i : index to i32
      eh.raise %code, "too far"
    }
  }
  return
}
func.func @main() {
  eh.invoke @search() label ^ok ^error : () -> ()
^ok:
  return
^error(%e: !eh.error):
  %code = eh.code %e : i32
  vector.print %code : i32
  return
}
