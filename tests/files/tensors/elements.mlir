// test: run
// test: run --interpret
// Ops that make tensors, and read or change their elements.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %f0 = arith.constant 0.0 : f32
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  %i7 = arith.constant 7 : i32
  %i9 = arith.constant 9 : i32
  %listed = tensor.from_elements %i1, %i2, %i3, %i4 : tensor<2x2xi32>
  %changed = tensor.insert %i9 into %listed[%c1, %c0] : tensor<2x2xi32>
  %changed_read = vector.transfer_read %changed[%c0, %c0], %i0 : tensor<2x2xi32>, vector<2x2xi32>
  vector.print %changed_read : vector<2x2xi32> // output: ( ( 1, 2 ), ( 9, 4 ) )
  %old = tensor.extract %listed[%c1, %c0] : tensor<2x2xi32>
  vector.print %old : i32 // output: 3
  %sevens = tensor.splat %i7[%c3] : tensor<?xi32>
  func.call @show(%sevens) : (tensor<?xi32>) -> () // output: ( 7, 7, 7 )
  %counted = tensor.generate %c3 {
  ^bb0(%k: index):
    %x = arith.index_cast %k : index to i32
    tensor.yield %x : i32
  } : tensor<?xi32>
  %sums = arith.addi %counted, %sevens : tensor<?xi32>
  func.call @show(%sums) : (tensor<?xi32>) -> () // output: ( 7, 8, 9 )
  %empty = tensor.empty(%c5) : tensor<2x?xf32>
  %width = tensor.dim %empty, %c1 : tensor<2x?xf32>
  vector.print %width : index // output: 5
  %floats = arith.constant dense<[1.0, -2.0]> : tensor<2xf32>
  %bits = tensor.bitcast %floats : tensor<2xf32> to tensor<2xi32>
  %bits_read = vector.transfer_read %bits[%c0], %i0 : tensor<2xi32>, vector<2xi32>
  vector.print %bits_read : vector<2xi32> // output: ( 1065353216, -1073741824 )
  %unsigned = tensor.bitcast %floats : tensor<2xf32> to tensor<2xui32>
  %back = tensor.bitcast %unsigned : tensor<2xui32> to tensor<2xf32>
  %magnitudes = math.absf %back : tensor<2xf32>
  %is_same = arith.cmpf oeq, %magnitudes, %floats : tensor<2xf32>
  %zeros = arith.constant dense<0.0> : tensor<2xf32>
  %picked = arith.select %is_same, %zeros, %magnitudes : tensor<2xi1>, tensor<2xf32>
  %picked_read = vector.transfer_read %picked[%c0], %f0 : tensor<2xf32>, vector<2xf32>
  vector.print %picked_read : vector<2xf32> // output: ( 0, 2 )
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
