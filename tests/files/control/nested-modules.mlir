// Private symbols of one name stay apart, and a declaration finds the public function of another module.
// test: run
// output: 1
// output: 2
module @library {
  memref.global "private" constant @value : memref<i32> = dense<2>
  func.func private @get() -> i32 {
    %global = memref.get_global @value : memref<i32>
    %value = memref.load %global[] : memref<i32>
    return %value : i32
  }
  func.func @exported() -> i32 {
    %value = call @get() : () -> i32
    return %value : i32
  }
}
memref.global "private" constant @value : memref<i32> = dense<1>
func.func private @exported() -> i32
func.func private @get() -> i32 {
  %global = memref.get_global @value : memref<i32>
  %value = memref.load %global[] : memref<i32>
  return %value : i32
}
func.func @main() {
  %own = call @get() : () -> i32
  %other = call @exported() : () -> i32
  vector.print %own : i32
  vector.print %other : i32
  return
}
