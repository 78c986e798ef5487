// test: run
// The second insertion reads what the first one replaces.
// output: tensor<2xi32>
// output: [2, 4]
// output: tensor<2xi32>
// output: [1, 2]
func.func @main() -> (tensor<2xi32>, tensor<2xi32>) {
  %a = arith.constant dense<[1, 2]> : tensor<2xi32>
  %b = arith.constant dense<[3, 4]> : tensor<2xi32>
  %r:2 = scf.forall (%i) in (2) shared_outs(%x = %a, %y = %b) -> (tensor<2xi32>, tensor<2xi32>) {
    %p = tensor.extract_slice %x[%i] [1] [1] : tensor<2xi32> to tensor<1xi32>
    %q = arith.addi %p, %p : tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %q into %x[%i] [1] [1] : tensor<1xi32> into tensor<2xi32>
      tensor.parallel_insert_slice %p into %y[%i] [1] [1] : tensor<1xi32> into tensor<2xi32>
    }
  }
  return %r#0, %r#1 : tensor<2xi32>, tensor<2xi32>
}
