// test: run
// The ops that rearrange lanes, on vectors of rank 0 to 3.
// output: ( ( 1, 4 ), ( 2, 5 ), ( 3, 6 ) )
// output: ( ( 1, 2 ), ( 3, 4 ), ( 5, 6 ) )
// output: ( ( ( 7, 8 ), ( 7, 8 ) ), ( ( 7, 8 ), ( 7, 8 ) ), ( ( 7, 8 ), ( 7, 8 ) ) )
// output: ( 9 )
// output: ( 9, 9 )
// output: ( ( 5, 6 ), ( 1, 4 ) )
// output: ( 9, 6, 4 )
// output: ( ( 2, 3 ), ( 5, 6 ) )
// output: ( ( 1, 2, 3 ), ( 4, 9, 9 ) )
// output: ( ( 2, 5, 3, 6 ), ( 5, 1, 6, 4 ) )
// output: ( ( -3, -3 ), ( 4, 2 ) )
// output: ( ( 6, 0, 5, 0 ), ( 3, 0, 2, 0 ) )
// output: ( 0, 1, 2, 3 )
func.func @main() {
  %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %column = arith.constant dense<[[7], [8]]> : vector<2x1xi32>
  %nine = arith.constant 9 : i32
  %t = vector.transpose %m, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
  vector.print %t : vector<3x2xi32>
  %s = vector.shape_cast %m : vector<2x3xi32> to vector<3x2xi32>
  vector.print %s : vector<3x2xi32>
  %b = vector.broadcast %column : vector<2x1xi32> to vector<2x2x3xi32>
  %c = vector.transpose %b, [2, 0, 1] : vector<2x2x3xi32> to vector<3x2x2xi32>
  vector.print %c : vector<3x2x2xi32>
  %point = vector.broadcast %nine : i32 to vector<i32>
  vector.print %point : vector<i32>
  %pair = vector.shuffle %point, %point [0, 1] : vector<i32>, vector<i32>
  vector.print %pair : vector<2xi32>
  %rows = vector.shuffle %t, %s [5, 0] : vector<3x2xi32>, vector<3x2xi32>
  vector.print %rows : vector<2x2xi32>
  %row = vector.extract %m[1] : vector<3xi32> from vector<2x3xi32>
  %mixed = vector.shuffle %row, %pair [4, 2, 0] : vector<3xi32>, vector<2xi32>
  vector.print %mixed : vector<3xi32>
  %box = vector.extract_strided_slice %m {offsets = [0, 1], sizes = [2, 2], strides = [1, 1]} : vector<2x3xi32> to vector<2x2xi32>
  vector.print %box : vector<2x2xi32>
  %put = vector.insert_strided_slice %pair, %m {offsets = [1, 1], strides = [1]} : vector<2xi32> into vector<2x3xi32>
  vector.print %put : vector<2x3xi32>
  %woven = vector.interleave %box, %rows : vector<2x2xi32> -> vector<2x4xi32>
  vector.print %woven : vector<2x4xi32>
  %even, %odd = vector.deinterleave %woven : vector<2x4xi32> -> vector<2x2xi32>
  %difference = arith.subi %even, %odd : vector<2x2xi32>
  vector.print %difference : vector<2x2xi32>
  %e:4 = vector.to_elements %box : vector<2x2xi32>
  %back = vector.from_elements %e#3, %e#2, %e#1, %e#0 : vector<2x2xi32>
  %halves = vector.bitcast %back : vector<2x2xi32> to vector<2x4xi16>
  vector.print %halves : vector<2x4xi16>
  %step = vector.step : vector<4xindex>
  vector.print %step : vector<4xindex>
  return
}
