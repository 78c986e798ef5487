// test: run
// exit: 3
// output: hello
func.func @main() -> i32 {
  vector.print str "hello\n"
  %status = arith.constant 3 : i32
  return %status : i32
}
