// test: run
// test: run --interpret
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %i0 = arith.constant 0 : i32
  %t = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  // Each iteration reads an element that another one writes.
  %reversed = scf.forall (%k) in (3) shared_outs(%out = %t) -> tensor<3xi32> {
    %opposite = arith.subi %c2, %k : index
    %one = tensor.extract_slice %out[%opposite] [1] [1] : tensor<3xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %one into %out[%k] [1] [1] : tensor<1xi32> into tensor<3xi32>
    }
  }
  %reversed_read = vector.transfer_read %reversed[%c0], %i0 : tensor<3xi32>, vector<3xi32>
  vector.print %reversed_read : vector<3xi32> // output: ( 3, 2, 1 )
  %sum = scf.parallel (%k) = (%c1) to (%c6) step (%c2) init (%t) -> tensor<3xi32> {
    %x = arith.index_cast %k : index to i32
    %part = tensor.splat %x : tensor<3xi32>
    scf.reduce(%part : tensor<3xi32>) {
    ^bb0(%a: tensor<3xi32>, %b: tensor<3xi32>):
      %both = arith.addi %a, %b : tensor<3xi32>
      scf.reduce.return %both : tensor<3xi32>
    }
  }
  %sum_read = vector.transfer_read %sum[%c0], %i0 : tensor<3xi32>, vector<3xi32>
  vector.print %sum_read : vector<3xi32> // output: ( 10, 11, 12 )
  return
}
