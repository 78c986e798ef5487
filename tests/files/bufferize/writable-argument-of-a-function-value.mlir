// The callee may write its argument, which a call through a value cannot know.
// test: run
// test: run -O0
// output: ( 1, 2 )
!pair = tensor<2xi32>

func.func private @overwrite(%t: !pair {bufferization.writable = true}, %x: !pair) attributes {no_inline} {
  %stored = bufferization.materialize_in_destination %x in %t : (!pair, !pair) -> !pair
  return
}

func.func private @apply(%f: (!pair, !pair) -> ()) attributes {no_inline} {
  %start = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %old = arith.constant dense<[1, 2]> : !pair
  %new = arith.constant dense<[3, 4]> : !pair
  call_indirect %f(%old, %new) : (!pair, !pair) -> ()
  %all = vector.transfer_read %old[%start], %zero : !pair, vector<2xi32>
  vector.print %all : vector<2xi32>
  return
}

func.func @main() {
  %f = constant @overwrite : (!pair, !pair) -> ()
  call @apply(%f) : ((!pair, !pair) -> ()) -> ()
  return
}
