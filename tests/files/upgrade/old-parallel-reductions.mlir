// test: run
// Before release 18, each result of scf.parallel had an scf.reduce of its own, and the body ended in scf.yield.
// output: 15
// output: 120
func.func @main() {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %r:2 = scf.parallel (%i) = (%c1) to (%c5) step (%c1) init (%c5, %c1) -> (index, index) {
    scf.reduce(%i) : index {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }
    %next = arith.addi %i, %c1 : index
    scf.reduce(%next) : index {
    ^bb0(%a: index, %b: index):
      %product = arith.muli %a, %b : index
      scf.reduce.return %product : index
    }
    scf.yield
  }
  vector.print %r#0 : index
  vector.print %r#1 : index
  return
}
