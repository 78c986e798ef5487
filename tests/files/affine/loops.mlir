// test: run
// Bounds of several results, conditions, and parallel reductions.
// output: 213
// output: -18
// output: 1
func.func @run(%n: index) {
  %zero = arith.constant 0 : index
  %sum = affine.for %i = max affine_map<()[n] -> (n - 8, 0)>()[%n] to min affine_map<()[n] -> (n, 9)>()[%n] step 3 iter_args(%s = %zero) -> index {
    %term = affine.if affine_set<(i)[n] : (i mod 2 == 0, n - i - 3 >= 0)>(%i)[%n] -> index {
      %scaled = affine.apply affine_map<(i) -> (i * 100)>(%i)
      affine.yield %scaled : index
    } else {
      affine.yield %i : index
    }
    %next = arith.addi %s, %term : index
    affine.yield %next : index
  }
  vector.print %sum : index
  %total, %most = affine.parallel (%i, %j) = (0, 1) to (min(symbol(%n), 3), 6) step (1, 2) reduce ("addi", "maximumf") -> (i64, f32) {
    %k = affine.apply affine_map<(i, j) -> (i - j)>(%i, %j)
    %v = arith.index_cast %k : index to i64
    %f = arith.sitofp %v : i64 to f32
    affine.yield %v, %f : i64, f32
  }
  vector.print %total : i64
  vector.print %most : f32
  return
}

func.func @main() {
  %n = arith.constant 10 : index
  call @run(%n) : (index) -> ()
  return
}
