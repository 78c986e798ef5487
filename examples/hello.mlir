// test: run
// output: Hello, world
func.func @main() {
  vector.print str "Hello, world\n"
  return
}
