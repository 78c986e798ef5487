// Many results are returned through memory, alike by a direct call and by one through a pointer.
// test: run
// output: 3
// output: 0.5
// output: 3
// output: 0.5
!many = (i32, f64) -> (i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, f64)
func.func @many(%x: i32, %y: f64) -> (i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, f64) attributes {no_inline} {
  return %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %y : i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, f64
}

func.func @main() {
  %x = arith.constant 3 : i32
  %y = arith.constant 0.5 : f64
  %direct:41 = func.call @many(%x, %y) : !many
  vector.print %direct#39 : i32
  vector.print %direct#40 : f64
  %pointer = func.constant @many : !many
  %chosen = func.call @identity(%pointer) : (!many) -> (!many)
  %indirect:41 = func.call_indirect %chosen(%x, %y) : !many
  vector.print %indirect#39 : i32
  vector.print %indirect#40 : f64
  return
}

func.func @identity(%f: !many) -> (!many) attributes {no_inline} {
  return %f : !many
}
