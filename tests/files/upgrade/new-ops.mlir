// test: run
// Ops and types that only later releases have, so this file is not valid in MLIR 22.
// output: ( -2, 2 )
// output: ( 1, 0 )
// output: ( ( 6, 11 ) )
func.func @main() {
  %a = arith.constant dense<[3, 5]> : vector<2xi8>
  %b = arith.constant dense<[5, 3]> : vector<2xi8>
  %difference, %borrow = arith.subui_extended %a, %b : vector<2xi8>, vector<2xi1>
  vector.print %difference : vector<2xi8>
  vector.print %borrow : vector<2xi1>
  %linear = arith.constant dense<[[7, 11]]> : vector<1x2xindex>
  %digits:2 = affine.delinearize_index %linear into (4, 3) : vector<1x2xindex>, vector<1x2xindex>
  %swapped = affine.linearize_index [%digits#1, %digits#0] by (3, 4) : vector<1x2xindex>
  vector.print %swapped : vector<1x2xindex>
  return
}
