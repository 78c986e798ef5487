// Integer reductions are shared out. A sum of floats keeps the order of the source.
// test: MLIRC_THREADS=3 run -O2 --remarks
// output: 20000100000005
// output: 1999999
// output: 1.67772e+07
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c20 = arith.constant 20 : index
  %c5 = arith.constant 5 : index
  %million = arith.constant 1000000 : index
  %c2 = arith.constant 2 : index
  %end = arith.constant 2000000 : index
  // expected-remark @+1 {{runs on the thread pool}}
  %sum, %most = scf.parallel (%i, %j) = (%c1, %c0) to (%end, %c20) step (%c2, %c1) init (%c5, %c0) -> (index, index) {
    %term = arith.addi %i, %j : index
    %half = arith.divui %j, %c2 : index
    %less = arith.subi %term, %half : index
    scf.reduce(%less, %i : index, index) {
    ^bb0(%a: index, %b: index):
      %c = arith.addi %a, %b : index
      scf.reduce.return %c : index
    }, {
    ^bb0(%a: index, %b: index):
      %c = arith.maxsi %a, %b : index
      scf.reduce.return %c : index
    }
  }
  vector.print %sum : index
  vector.print %most : index
  %one = arith.constant 1.0 : f32
  %large = arith.constant 16777216.0 : f32
  // expected-remark @+1 {{its result would depend on the order of the reduction}}
  %stuck = scf.parallel (%i) = (%c0) to (%million) step (%c1) init (%large) -> f32 {
    scf.reduce(%one : f32) {
    ^bb0(%a: f32, %b: f32):
      %c = arith.addf %a, %b : f32
      scf.reduce.return %c : f32
    }
  }
  vector.print %stuck : f32
  return
}
