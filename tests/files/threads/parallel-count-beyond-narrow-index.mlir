// The product of the trip counts does not fit an index.
// test: run -O2 --input 50000
// output: 5000000000
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {
  func.func @main(%n: index) -> i64 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    %count = scf.parallel (%i, %j, %k) = (%c0, %c0, %c0) to (%n, %n, %c2) step (%c1, %c1, %c1) init (%zero) -> i64 {
      scf.reduce(%one : i64) {
      ^bb0(%a: i64, %b: i64):
        %sum = arith.addi %a, %b : i64
        scf.reduce.return %sum : i64
      }
    }
    return %count : i64
  }
}
