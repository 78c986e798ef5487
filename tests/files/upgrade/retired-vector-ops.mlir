// test: run
// The vector ops that releases 21 and 22 removed.
// output: ( 7, 7, 3 )
// output: 2
// output: ( 1, 3, 5, 2, 4, 6 )
// output: ( 43, 60 )
func.func @main() {
  %seven = arith.constant 7 : i32
  %two = arith.constant 2 : i32
  %v = arith.constant dense<[1, 2, 3, 4, 5, 6]> : vector<6xi32>
  %sevens = vector.splat %seven : vector<3xi32>
  %third = vector.extractelement %v[%two : i32] : vector<6xi32>
  %mixed = vector.insertelement %third, %sevens[%two : i32] : vector<3xi32>
  vector.print %mixed : vector<3xi32>
  %point = vector.splat %seven : vector<i32>
  %other = vector.insertelement %two, %point[] : vector<i32>
  %only = vector.extractelement %other[] : vector<i32>
  vector.print %only : i32
  %flipped = vector.flat_transpose %v {rows = 2 : i32, columns = 3 : i32} : vector<6xi32> -> vector<6xi32>
  vector.print %flipped : vector<6xi32>
  %product = vector.matrix_multiply %v, %mixed {lhs_rows = 2 : i32, lhs_columns = 3 : i32, rhs_columns = 1 : i32}
    : (vector<6xi32>, vector<3xi32>) -> vector<2xi32>
  vector.print %product : vector<2xi32>
  return
}
