// test: run
// test: run --interpret
func.func private @clear(%t: tensor<?xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %u = tensor.insert %i0 into %t[%c0] : tensor<?xi32>
  return %u : tensor<?xi32>
}

func.func private @same(%t: tensor<?xi32>) -> tensor<?xi32> {
  return %t : tensor<?xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %i1 = arith.constant 1 : i32
  %i3 = arith.constant 3 : i32
  %t = tensor.splat %i3[%c3] : tensor<?xi32>
  // The body of one op updates an outer tensor, and must start from the original each time.
  %sums = tensor.generate %c3 {
  ^bb0(%k: index):
    %x = arith.index_cast %k : index to i32
    %u = tensor.insert %x into %t[%k] : tensor<?xi32>
    %squares = arith.muli %u, %u : tensor<?xi32>
    %first = tensor.extract %squares[%c0] : tensor<?xi32>
    %last = tensor.extract %squares[%c2] : tensor<?xi32>
    %sum = arith.addi %first, %last : i32
    tensor.yield %sum : i32
  } : tensor<?xi32>
  func.call @show(%sums) : (tensor<?xi32>) -> () // output: ( 9, 18, 13 )

  // Functions that are values neither write nor return the caller's buffer.
  %clear = func.constant @clear : (tensor<?xi32>) -> tensor<?xi32>
  %same = func.constant @same : (tensor<?xi32>) -> tensor<?xi32>
  %r:3 = scf.for %k = %c0 to %c2 step %c1 iter_args(%old = %t, %now = %clear, %next = %same) -> (tensor<?xi32>, (tensor<?xi32>) -> tensor<?xi32>, (tensor<?xi32>) -> tensor<?xi32>) {
    %new = func.call_indirect %now(%old) : (tensor<?xi32>) -> tensor<?xi32>
    scf.yield %new, %next, %now : tensor<?xi32>, (tensor<?xi32>) -> tensor<?xi32>, (tensor<?xi32>) -> tensor<?xi32>
  }
  func.call @show(%r#0) : (tensor<?xi32>) -> () // output: ( 0, 3, 3 )
  func.call @show(%t) : (tensor<?xi32>) -> () // output: ( 3, 3, 3 )

  %carried = affine.for %k = 1 to 3 iter_args(%old = %sums) -> tensor<?xi32> {
    %new = scf.index_switch %k -> tensor<?xi32>
    case 1 {
      %doubled = arith.addi %old, %old : tensor<?xi32>
      scf.yield %doubled : tensor<?xi32>
    }
    default {
      %u = tensor.insert %i1 into %old[%k] : tensor<?xi32>
      scf.yield %u : tensor<?xi32>
    }
    affine.yield %new : tensor<?xi32>
  }
  func.call @show(%carried) : (tensor<?xi32>) -> () // output: ( 18, 36, 1 )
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
