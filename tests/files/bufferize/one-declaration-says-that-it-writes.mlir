// One declaration's word that C overwrites the argument holds for the callers of all.
// test: run one-declaration-says-that-it-writes.c
// output: 1
module {
  func.func private @clear(tensor<1xi32> {bufferization.access = "read"})
}
module {
  func.func private @clear(tensor<1xi32> {bufferization.access = "write"})
}
func.func private @clear(tensor<1xi32>)

func.func @first_of(%t: tensor<1xi32>) -> i32 attributes {no_inline} {
  call @clear(%t) : (tensor<1xi32>) -> ()
  %first = arith.constant 0 : index
  %element = tensor.extract %t[%first] : tensor<1xi32>
  return %element : i32
}

func.func @main() {
  %one = arith.constant dense<1> : tensor<1xi32>
  %element = call @first_of(%one) : (tensor<1xi32>) -> i32
  vector.print %element : i32
  return
}
