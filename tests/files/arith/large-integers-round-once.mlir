// An integer just past a tie rounds away from it, although the nearest f64 is the tie itself.
// test: run
// test: run --interpret
func.func @main() {
  %n0 = arith.constant 1153484454560268289 : i64
  %f0 = arith.sitofp %n0 : i64 to tf32
  %w0 = arith.extf %f0 : tf32 to f64
  %r0 = arith.fptosi %w0 : f64 to i64
  // output: 1154047404513689600
  vector.print %r0 : i64
  %n1 = arith.constant -1153484454560268289 : i64
  %f1 = arith.sitofp %n1 : i64 to tf32
  %w1 = arith.extf %f1 : tf32 to f64
  %r1 = arith.fptosi %w1 : f64 to i64
  // output: -1154047404513689600
  vector.print %r1 : i64
  %n2 = arith.constant 1153484454560268288 : i64
  %f2 = arith.sitofp %n2 : i64 to tf32
  %w2 = arith.extf %f2 : tf32 to f64
  %r2 = arith.fptosi %w2 : f64 to i64
  // output: 1152921504606846976
  vector.print %r2 : i64
  %n3 = arith.constant 9227875636482146305 : i64
  %f3 = arith.uitofp %n3 : i64 to tf32
  %w3 = arith.extf %f3 : tf32 to f64
  %r3 = arith.fptoui %w3 : f64 to i64
  // output: -9214364837600034816
  vector.print %r3 : i64
  %n4 = arith.constant 1157425104234217473 : i64
  %f4 = arith.sitofp %n4 : i64 to bf16
  %w4 = arith.extf %f4 : bf16 to f64
  %r4 = arith.fptosi %w4 : f64 to i64
  // output: 1161928703861587968
  vector.print %r4 : i64
  return
}
