// test: run
// A scalable dimension has the length that its type says, since vscale is 1.
// output: 1
// output: ( 2, 2, 10, 12 )
// output: ( 10, 12 ), done
func.func @doubled(%v: vector<[4]xi32>) -> vector<[4]xi32> {
  %r = arith.addi %v, %v : vector<[4]xi32>
  return %r : vector<[4]xi32>
}

func.func @main() {
  %scale = vector.vscale
  vector.print %scale : index
  %ones = arith.constant dense<1> : vector<[4]xi32>
  %pair = arith.constant dense<[5, 6]> : vector<2xi32>
  %0 = vector.scalable.insert %pair, %ones[2] : vector<2xi32> into vector<[4]xi32>
  %1 = call @doubled(%0) : (vector<[4]xi32>) -> vector<[4]xi32>
  vector.print %1 : vector<[4]xi32>
  %2 = vector.scalable.extract %1[2] : vector<2xi32> from vector<[4]xi32>
  vector.print %2 : vector<2xi32> punctuation <comma>
  vector.print str "done\n"
  return
}
