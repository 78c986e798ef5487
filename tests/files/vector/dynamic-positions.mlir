// test: run
// Vectors of rank 2 cross calls and loops, and are indexed by values.
// output: ( 4, 3 )
// output: ( 4, 25 )
// output: ( 36, 7 )
// output: ( ( 4, 3 ), ( 4, 3 ) )
func.func @mark(%m: vector<3x2xindex>, %i: index, %j: index) -> vector<3x2xindex> {
  %old = vector.extract %m[%i, %j] : index from vector<3x2xindex>
  %new = arith.muli %old, %old : index
  %r = vector.insert %new, %m[%i, %j] : index into vector<3x2xindex>
  return %r : vector<3x2xindex>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %m = arith.constant dense<[[2, 3], [4, 5], [6, 7]]> : vector<3x2xindex>
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%so_far = %m) -> vector<3x2xindex> {
    %j = arith.andi %i, %c1 : index
    %next = func.call @mark(%so_far, %i, %j) : (vector<3x2xindex>, index, index) -> vector<3x2xindex>
    %row = vector.extract %next[%i] : vector<2xindex> from vector<3x2xindex>
    vector.print %row : vector<2xindex>
    scf.yield %next : vector<3x2xindex>
  }
  %first = vector.extract %r[0] : vector<2xindex> from vector<3x2xindex>
  %unset = ub.poison : vector<2x2xindex>
  %half = vector.insert %first, %unset[0] : vector<2xindex> into vector<2x2xindex>
  %whole = vector.insert %first, %half[1] : vector<2xindex> into vector<2x2xindex>
  vector.print %whole : vector<2x2xindex>
  return
}
