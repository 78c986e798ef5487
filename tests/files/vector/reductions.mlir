// test: run
// Reductions and scans along each dimension, with and without masks.
// output: ( 12, 23 )
// output: ( 1, -2, -6 )
// output: 5040
// output: -6
// output: 4
// output: ( 9, 29 )
// output: ( ( 1, -1, 2 ), ( 4, 9, 3 ) )
// output: ( 2, 3 )
// output: ( ( 2, 0, 1 ), ( 2, 0, 3 ) )
// output: ( 2, 0, 3 )
func.func @main() {
  %m = arith.constant dense<[[1, -2, 3], [4, 5, -6]]> : vector<2x3xi32>
  %two = arith.constant dense<[10, 20]> : vector<2xi32>
  %three = arith.constant dense<[2, 0, 1]> : vector<3xi32>
  %seven = arith.constant 7 : i32
  %0 = vector.multi_reduction <add>, %m, %two [1] : vector<2x3xi32> to vector<2xi32>
  vector.print %0 : vector<2xi32>
  %1 = vector.multi_reduction <minsi>, %m, %three [0] : vector<2x3xi32> to vector<3xi32>
  vector.print %1 : vector<3xi32>
  %2 = vector.multi_reduction <mul>, %m, %seven [0, 1] : vector<2x3xi32> to i32
  vector.print %2 : i32
  %row = vector.extract %m[1] : vector<3xi32> from vector<2x3xi32>
  %3 = vector.reduction <maxui>, %row : vector<3xi32> into i32
  vector.print %3 : i32
  %c2 = arith.constant 2 : index
  %leading = vector.create_mask %c2 : vector<3xi1>
  %4 = vector.mask %leading { vector.reduction <minsi>, %row, %seven : vector<3xi32> into i32 } : vector<3xi1> -> i32
  vector.print %4 : i32
  %box = vector.create_mask %c2, %c2 : vector<2x3xi1>
  %5 = vector.mask %box {
    %sum = vector.multi_reduction <add>, %m, %two [1] : vector<2x3xi32> to vector<2xi32>
    vector.yield %sum : vector<2xi32>
  } : vector<2x3xi1> -> vector<2xi32>
  vector.print %5 : vector<2xi32>
  %6:2 = vector.scan <add>, %m, %two {inclusive = true, reduction_dim = 1} : vector<2x3xi32>, vector<2xi32>
  vector.print %6#0 : vector<2x3xi32>
  vector.print %6#1 : vector<2xi32>
  %7:2 = vector.scan <mul>, %m, %three {inclusive = false, reduction_dim = 0} : vector<2x3xi32>, vector<3xi32>
  vector.print %7#0 : vector<2x3xi32>
  vector.print %7#1 : vector<3xi32>
  return
}
