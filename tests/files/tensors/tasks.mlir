// test: run
// test: run --interpret
async.func private @squares(%t: tensor<?xi32>) -> !async.value<tensor<?xi32>> {
  %squares = arith.muli %t, %t : tensor<?xi32>
  async.return %squares : tensor<?xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  %t = tensor.splat %i3[%c2] : tensor<?xi32>
  %done, %first = async.execute -> !async.value<tensor<?xi32>> {
    %u = tensor.insert %i1 into %t[%c0] : tensor<?xi32>
    async.yield %u : tensor<?xi32>
  }
  %later, %second = async.execute [%done] (%first as %u: !async.value<tensor<?xi32>>) -> !async.value<tensor<?xi32>> {
    %v = tensor.insert %i2 into %u[%c1] : tensor<?xi32>
    async.yield %v : tensor<?xi32>
  }
  %changed = tensor.insert %i4 into %t[%c1] : tensor<?xi32>
  %third = async.call @squares(%changed) : (tensor<?xi32>) -> !async.value<tensor<?xi32>>
  %b = async.await %second : !async.value<tensor<?xi32>>
  %a = async.await %first : !async.value<tensor<?xi32>>
  %c = async.await %third : !async.value<tensor<?xi32>>
  func.call @show(%a) : (tensor<?xi32>) -> () // output: ( 1, 3 )
  func.call @show(%b) : (tensor<?xi32>) -> () // output: ( 1, 2 )
  func.call @show(%c) : (tensor<?xi32>) -> () // output: ( 9, 16 )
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
