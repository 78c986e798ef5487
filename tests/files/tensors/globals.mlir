// test: run
ml_program.global private @table(dense<[1, 2]> : tensor<2xi32>) : tensor<2xi32>
ml_program.global private mutable @state(dense<[5, 6]> : tensor<2xi32>) : tensor<2xi32>
ml_program.global private mutable @history(dense<[7]> : tensor<1xi32>) : tensor<?xi32>

ml_program.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i0 = arith.constant 0 : i32
  %table = ml_program.global_load_const @table : tensor<2xi32>
  %before = ml_program.global_load @state : tensor<2xi32>
  %sum = arith.addi %before, %table : tensor<2xi32>
  ml_program.global_store @state = %sum : tensor<2xi32>
  %after = ml_program.global_load @state : tensor<2xi32>
  %before_read = vector.transfer_read %before[%c0], %i0 : tensor<2xi32>, vector<2xi32>
  vector.print %before_read : vector<2xi32> // output: ( 5, 6 )
  %after_read = vector.transfer_read %after[%c0], %i0 : tensor<2xi32>, vector<2xi32>
  vector.print %after_read : vector<2xi32> // output: ( 6, 8 )
  scf.for %k = %c0 to %c2 step %c1 {
    %old = ml_program.global_load @history : tensor<?xi32>
    %new = tensor.concat dim(0) %old, %table : (tensor<?xi32>, tensor<2xi32>) -> tensor<?xi32>
    ml_program.global_store @history = %new : tensor<?xi32>
  }
  %history = ml_program.global_load @history : tensor<?xi32>
  func.call @show(%history) : (tensor<?xi32>) -> () // output: ( 7, 1, 2, 1, 2 )
  ml_program.return
}

func.func private @show(%t: tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  vector.print punctuation <open>
  scf.for %k = %c0 to %n step %c1 {
    %later = arith.cmpi ne, %k, %c0 : index
    scf.if %later {
      vector.print punctuation <comma>
    }
    %x = tensor.extract %t[%k] : tensor<?xi32>
    vector.print %x : i32 punctuation <no_punctuation>
  }
  vector.print punctuation <close>
  vector.print punctuation <newline>
  return
}
