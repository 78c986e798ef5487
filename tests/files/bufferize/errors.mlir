// test: run
// test: run --interpret
// An error leaves a loop that carries a new tensor on each trip; the caller's tensors survive it.
func.func private @doubled(%t: tensor<?xi32>, %limit: i32) -> tensor<?xi32> attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r = scf.for %k = %c0 to %c2 step %c1 iter_args(%old = %t) -> tensor<?xi32> {
    %twice = tensor.concat dim(0) %old, %old : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
    %new = arith.addi %twice, %twice : tensor<?xi32>
    %x = tensor.extract %new[%c0] : tensor<?xi32>
    %fits = arith.cmpi slt, %x, %limit : i32
    cf.assert %fits, "too large"
    scf.yield %new : tensor<?xi32>
  }
  return %r : tensor<?xi32>
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %i1 = arith.constant 1 : i32
  %i9 = arith.constant 9 : i32
  %t = tensor.splat %i1[%c1] : tensor<?xi32>
  eh.invoke @doubled(%t, %i9) label ^first ^failed(%t : tensor<?xi32>) : (tensor<?xi32>, i32) -> tensor<?xi32>
^first(%u: tensor<?xi32>):
  eh.invoke @doubled(%u, %i9) label ^done ^failed(%u : tensor<?xi32>) : (tensor<?xi32>, i32) -> tensor<?xi32>
^failed(%error: !eh.error, %last: tensor<?xi32>):
  eh.print %error // output: too large
  cf.br ^done(%last : tensor<?xi32>)
^done(%result: tensor<?xi32>):
  func.call @show(%result) : (tensor<?xi32>) -> () // output: ( 4, 4, 4, 4 )
  func.call @show(%t) : (tensor<?xi32>) -> () // output: ( 1 )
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
