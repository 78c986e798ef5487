// test: run
// The module makes `index` 32 bits wide on any target, so 65536 * 65537 wraps around.
// output: 32
// output: 65536
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i64>} {
  func.func @main() {
    %bits = index.sizeof
    vector.print %bits : index
    %a = arith.constant 65536 : index
    %b = arith.constant 65537 : index
    %product = arith.muli %a, %b : index
    vector.print %product : index
    return
  }
}
