// test: run
// Division rounds towards an infinity and a remainder is never negative, also for negative operands.
// output: ( 401, 302, 2, 6, 1, 1, 2, 17 )
// output: ( -397, -298, -4, -2, -2, 1, 2, -13 )
func.func @show(%x: index, %five: index) {
  %0 = affine.apply affine_map<(x) -> (x floordiv 4 * 100 + x mod 4)>(%x)
  %1 = affine.apply affine_map<(x)[d] -> (x floordiv d * 100 + x mod d)>(%x)[%five]
  %2 = affine.min affine_map<(x) -> (x ceildiv 3, 2)>(%x)
  %3 = affine.max affine_map<(x) -> (x ceildiv 3, -2)>(%x)
  %d:3 = affine.delinearize_index %x into (2, %five) : index, index, index
  %4 = affine.linearize_index [%d#0, %d#1, %d#2] by (7, 2, %five) : index
  %all = vector.from_elements %0, %1, %2, %3, %d#0, %d#1, %d#2, %4 : vector<8xindex>
  %signed = arith.index_cast %all : vector<8xindex> to vector<8xi32>
  vector.print %signed : vector<8xi32>
  return
}

func.func @main() {
  %five = arith.constant 5 : index
  %positive = arith.constant 17 : index
  %negative = arith.constant -13 : index
  call @show(%positive, %five) : (index, index) -> ()
  call @show(%negative, %five) : (index, index) -> ()
  return
}
