// test: run
// A call checks the size before it is used.
// output: too long
func.func private @check(%n: index) attributes {no_inline} {
  %most = arith.constant 1000 : index
  %ok = arith.cmpi ult, %n, %most : index
  cf.assert %ok, "too long"
  return
}
func.func private @work(%n: index) -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %one = arith.constant 1 : i32
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%s = %one) -> i32 {
    func.call @check(%n) : (index) -> ()
    %t = tensor.splat %s[%n] : tensor<?xi32>
    %u = tensor.insert %one into %t[%c0] : tensor<?xi32>
    %x = tensor.extract %u[%i] : tensor<?xi32>
    scf.yield %x : i32
  }
  return %r : i32
}
func.func @main() {
  %n = arith.constant -1 : index
  eh.invoke @work(%n) label ^ok ^error : (index) -> i32
^ok(%r: i32):
  return
^error(%e: !eh.error):
  eh.print %e
  return
}
