// A task's record is aligned less than what it captures and yields.
// test: run
// output: ( 2, 4, 6, 8 )
func.func @twice(%tag: i8, %x: vector<4xi32>) -> vector<4xi32> attributes {no_inline} {
  %token, %same, %sum = async.execute -> (!async.value<i8>, !async.value<vector<4xi32>>) {
    %y = arith.addi %x, %x : vector<4xi32>
    async.yield %tag, %y : i8, vector<4xi32>
  }
  %result = async.await %sum : !async.value<vector<4xi32>>
  return %result : vector<4xi32>
}
func.func @main() {
  %tag = arith.constant 1 : i8
  %x = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %y = call @twice(%tag, %x) : (i8, vector<4xi32>) -> vector<4xi32>
  vector.print %y : vector<4xi32>
  return
}
