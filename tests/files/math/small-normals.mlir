// The subnormal numbers of a small float are not normal, although they are once widened.
// test: run
// output: ( 0, 1, 0, 0, 0 )
func.func @main() {
  %values = arith.constant dense<[0x01, 0x08, 0x07, 0x00, 0x7F]> : vector<5xf8E4M3FN>
  %normal = math.isnormal %values : vector<5xf8E4M3FN>
  vector.print %normal : vector<5xi1>
  return
}
