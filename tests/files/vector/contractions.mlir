// test: run
// Contractions in each orientation, with mixed precision, other kinds and masks.
// output: ( ( 105, 209 ), ( 314, 416.5 ) )
// output: ( ( 114, 232 ), ( 332, 477 ) )
// output: ( 321.5, 654.25 )
// output: 23.5
// output: ( ( -2700, -10200 ), ( 12954, -12696 ) )
// output: ( ( 105, 200 ), ( 300, 400 ) )
// output: ( ( 0.5, 5, 50 ), ( 0.25, 2.5, 25 ) )
// output: ( ( 1, 5, 50 ), ( 4, 5, 25 ) )
// output: ( 3, 30, 300 )
// output: ( ( 1.5, 9, 59 ), ( 16.25, 27.5, 61 ) )
#mk = affine_map<(m, n, k) -> (m, k)>
#kn = affine_map<(m, n, k) -> (k, n)>
#nk = affine_map<(m, n, k) -> (n, k)>
#mn = affine_map<(m, n, k) -> (m, n)>
#nm = affine_map<(m, n, k) -> (n, m)>
#matmul = {indexing_maps = [#mk, #kn, #mn], iterator_types = ["parallel", "parallel", "reduction"]}

func.func @main() {
  %a = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : vector<2x3xf32>
  %b = arith.constant dense<[[1.0, -1.0], [2.0, 0.5], [0.0, 3.0]]> : vector<3x2xf32>
  %c = arith.constant dense<[[100.0, 200.0], [300.0, 400.0]]> : vector<2x2xf32>
  %x = arith.constant dense<[1.0, 10.0, 100.0]> : vector<3xf32>
  %y = arith.constant dense<[0.5, 0.25]> : vector<2xf32>
  %two = arith.constant 2.0 : f32
  %0 = vector.contract #matmul %a, %b, %c : vector<2x3xf32>, vector<3x2xf32> into vector<2x2xf32>
  vector.print %0 : vector<2x2xf32>
  %1 = vector.contract {indexing_maps = [#mk, #nk, #nm], iterator_types = ["parallel", "parallel", "reduction"]}
    %a, %a, %c : vector<2x3xf32>, vector<2x3xf32> into vector<2x2xf32>
  vector.print %1 : vector<2x2xf32>
  %2 = vector.contract {indexing_maps = [affine_map<(m, k) -> (m, k)>, affine_map<(m, k) -> (k)>, affine_map<(m, k) -> (m)>],
    iterator_types = ["parallel", "reduction"]} %a, %x, %y : vector<2x3xf32>, vector<3xf32> into vector<2xf32>
  vector.print %2 : vector<2xf32>
  %3 = vector.contract {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> ()>],
    iterator_types = ["reduction", "reduction"]} %a, %b, %two : vector<2x3xf32>, vector<3x2xf32> into f32
  vector.print %3 : f32
  %bytes = arith.constant dense<[[100, -100], [127, 2]]> : vector<2x2xi8>
  %zeros = arith.constant dense<0> : vector<2x2xi32>
  %4 = vector.contract #matmul %bytes, %bytes, %zeros : vector<2x2xi8>, vector<2x2xi8> into vector<2x2xi32>
  vector.print %4 : vector<2x2xi32>
  %mask = vector.constant_mask [1, 2, 2] : vector<2x2x3xi1>
  %5 = vector.mask %mask { vector.contract #matmul %a, %b, %c : vector<2x3xf32>, vector<3x2xf32> into vector<2x2xf32> } : vector<2x2x3xi1> -> vector<2x2xf32>
  vector.print %5 : vector<2x2xf32>
  %6 = vector.outerproduct %y, %x : vector<2xf32>, vector<3xf32>
  vector.print %6 : vector<2x3xf32>
  %7 = vector.outerproduct %y, %x, %a {kind = #vector.kind<maximumf>} : vector<2xf32>, vector<3xf32>
  vector.print %7 : vector<2x3xf32>
  %8 = vector.outerproduct %x, %two, %x : vector<3xf32>, f32
  vector.print %8 : vector<3xf32>
  %9 = vector.fma %a, %a, %6 : vector<2x3xf32>
  vector.print %9 : vector<2x3xf32>
  return
}
