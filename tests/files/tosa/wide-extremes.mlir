// The maximum and the minimum of integers start from the ends of their own range, however wide.
// test: run
// output: 1
// output: 1
func.func @main() {
  %zero = arith.constant 0 : index
  %low = arith.constant dense<-100000000000000000000000> : tensor<2xi128>
  %high = arith.constant dense<100000000000000000000000> : tensor<2xi128>
  %most = tosa.reduce_max %low {axis = 0 : i32} : (tensor<2xi128>) -> tensor<1xi128>
  %least = tosa.reduce_min %high {axis = 0 : i32} : (tensor<2xi128>) -> tensor<1xi128>
  %same_low = tosa.equal %most, %low : (tensor<1xi128>, tensor<2xi128>) -> tensor<2xi1>
  %same_high = tosa.equal %least, %high : (tensor<1xi128>, tensor<2xi128>) -> tensor<2xi1>
  %first = tensor.extract %same_low[%zero] : tensor<2xi1>
  %second = tensor.extract %same_high[%zero] : tensor<2xi1>
  vector.print %first : i1
  vector.print %second : i1
  return
}
