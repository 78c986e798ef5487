// test: run --input 999999999
// Together the globals are beyond the reach of a 32-bit offset. Their untouched pages cost nothing.
!large = memref<1000000000xi8>
memref.global "private" @a : !large = dense<0>
memref.global "private" @b : !large = dense<0>
memref.global "private" @c : !large = dense<0>

func.func private @bump(%buffer: !large, %at: index) attributes {no_inline} {
  %one = arith.constant 1 : i8
  %old = memref.atomic_rmw addi %one, %buffer[%at] : (i8, !large) -> i8
  vector.print %old : i8
  return
}

func.func @main(%at: index) {
  %a = memref.get_global @a : !large
  %b = memref.get_global @b : !large
  %c = memref.get_global @c : !large
  func.call @bump(%a, %at) : (!large, index) -> () // output: 0
  func.call @bump(%b, %at) : (!large, index) -> () // output: 0
  func.call @bump(%c, %at) : (!large, index) -> () // output: 0
  func.call @bump(%c, %at) : (!large, index) -> () // output: 1
  return
}
