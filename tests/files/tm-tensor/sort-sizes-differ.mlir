// test: run
// exit: 1
// stderr: 'tm_tensor.sort' has an operand of size 2 in dimension 0, where it needs 3
func.func @main() {
  %three = arith.constant dense<1> : tensor<3xi32>
  %two = arith.constant dense<1> : tensor<2xi32>
  %unknown = tensor.cast %two : tensor<2xi32> to tensor<?xi32>
  %sorted:2 = tm_tensor.sort dimension(0) outs(%three, %unknown : tensor<3xi32>, tensor<?xi32>) {
  ^bb0(%a: i32, %b: i32, %i: i32, %j: i32):
    %keeps = arith.cmpi sle, %a, %b : i32
    tm_tensor.yield %keeps : i1
  } -> tensor<3xi32>, tensor<?xi32>
  return
}
