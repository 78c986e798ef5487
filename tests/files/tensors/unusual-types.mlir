// test: run
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c99 = arith.constant 99 : index
  %f0 = arith.constant 0.0 : f32
  %i0 = arith.constant 0 : i32
  %i5 = arith.constant 5 : i32
  %pair = arith.constant dense<[1, 2]> : vector<2xi32>
  %vectors = tensor.splat %pair[%c2] : tensor<?xvector<2xi32>>
  %vector = tensor.extract %vectors[%c1] : tensor<?xvector<2xi32>>
  vector.print %vector : vector<2xi32> // output: ( 1, 2 )
  %complexes = arith.constant dense<(1.0, 2.0)> : tensor<100xcomplex<f32>>
  %zero = complex.create %f0, %f0 : complex<f32>
  %changed = tensor.insert %zero into %complexes[%c0] : tensor<100xcomplex<f32>>
  %complex = tensor.extract %changed[%c99] : tensor<100xcomplex<f32>>
  %imaginary = complex.im %complex : complex<f32>
  vector.print %imaginary : f32 // output: 2
  %bits = arith.constant dense<[true, false, true]> : tensor<3xi1>
  %wide = arith.extui %bits : tensor<3xi1> to tensor<3xi32>
  %wide_read = vector.transfer_read %wide[%c0], %i0 : tensor<3xi32>, vector<3xi32>
  vector.print %wide_read : vector<3xi32> // output: ( 1, 0, 1 )
  %nibbles = arith.constant dense<[-8, 7, -1]> : tensor<3xi4>
  %signed = arith.extsi %nibbles : tensor<3xi4> to tensor<3xi32>
  %low, %high = arith.mului_extended %signed, %signed : tensor<3xi32>
  %low_read = vector.transfer_read %low[%c0], %i0 : tensor<3xi32>, vector<3xi32>
  vector.print %low_read : vector<3xi32> // output: ( 64, 49, 1 )
  %high_read = vector.transfer_read %high[%c0], %i0 : tensor<3xi32>, vector<3xi32>
  vector.print %high_read : vector<3xi32> // output: ( -16, 0, -2 )
  %scalar = tensor.from_elements %i5 : tensor<i32>
  %doubled = arith.addi %scalar, %scalar : tensor<i32>
  %one = tensor.expand_shape %doubled [] output_shape [1] : tensor<i32> into tensor<1xi32>
  %none = arith.constant dense<> : tensor<0xi32>
  %joined = tensor.concat dim(0) %none, %one, %none : (tensor<0xi32>, tensor<1xi32>, tensor<0xi32>) -> tensor<?xi32>
  func.call @show(%joined) : (tensor<?xi32>) -> () // output: ( 10 )
  return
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
