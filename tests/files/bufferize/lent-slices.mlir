// test: run
// test: run --interpret
// A slice is updated where it lies, by a loop and by a call, while older versions are still needed.
func.func private @clear(%t: tensor<?xi32>) -> tensor<?xi32> attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %u = tensor.insert %i0 into %t[%c0] : tensor<?xi32>
  return %u : tensor<?xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i7 = arith.constant 7 : i32
  %t = tensor.splat %i7[%c4] : tensor<?xi32>
  %part = tensor.extract_slice %t[1] [%c2] [1] : tensor<?xi32> to tensor<?xi32>
  %ones = scf.for %k = %c0 to %c2 step %c1 iter_args(%old = %part) -> tensor<?xi32> {
    %new = tensor.insert %i1 into %old[%k] : tensor<?xi32>
    scf.yield %new : tensor<?xi32>
  }
  %u = tensor.insert_slice %ones into %t[1] [%c2] [1] : tensor<?xi32> into tensor<?xi32>
  %v = tensor.insert %i2 into %u[%c1] : tensor<?xi32>
  func.call @show(%ones) : (tensor<?xi32>) -> () // output: ( 1, 1 )
  %odd = tensor.extract_slice %v[1] [%c2] [2] : tensor<?xi32> to tensor<?xi32>
  %cleared = func.call @clear(%odd) : (tensor<?xi32>) -> tensor<?xi32>
  %w = tensor.insert_slice %cleared into %v[1] [%c2] [2] : tensor<?xi32> into tensor<?xi32>
  func.call @show(%w) : (tensor<?xi32>) -> () // output: ( 7, 0, 1, 7 )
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
